#!/usr/bin/env bash
# Bazel 9 has no C++ rules of its own, and the root package must load all the same.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/workspaces.sh"

need_cuda
need_bazel 9
workspace w "$(shared_tree cuda).stanza"
cd w || exit
rm BUILD.bazel
touch BUILD
rewrite MODULE.bazel /register_toolchains/d
offline-bazel 9 build @gpuroot//:cuda_files @gpuroot//:host_files @gpuroot//:nvcc
offline-bazel 9 query @gpuroot//:all | has $'@gpuroot//:cudart\n'
offline-bazel 9 cquery --output=files @gpuroot//:cudart_headers | has cuda/include/cuda.h
