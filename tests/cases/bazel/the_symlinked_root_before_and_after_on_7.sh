#!/usr/bin/env bash
# The failure that gpuroot exists for, in Bazel 7's words.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/workspaces.sh"

need_cuda
need_bazel 7
symlinked_root_is_explained 7 'absolute path inclusion(s)'
