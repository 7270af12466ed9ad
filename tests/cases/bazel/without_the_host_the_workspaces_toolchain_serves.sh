#!/usr/bin/env bash
# gpu_library from a --no-host archive.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/workspaces.sh"

need_cuda
need_bazel 7
pack -q --cuda "$(shared_tree cuda)/cuda" --json | jq -er .stanza >stanza
workspace w stanza
to_workspace_file w gpuroot
cd w || exit
sed 's|@INCLUDE@|/nowhere|' "$REPOSITORY/tests/fixtures/symlinked.bzl" >symlinked.bzl
rewrite BUILD.bazel '1i load(":symlinked.bzl", "symlinked_toolchain")'
echo 'symlinked_toolchain()' >>BUILD.bazel
offline-bazel 7 build //:app --extra_toolchains=//:symlinked
bazel-bin/app | scaled_with_cuda
