#!/usr/bin/env bash
# With the machine's toolkit, headers and compilers hidden.
. "${0%/*}/../../support/case.sh"

need_cuda
gpuroot unpack "$(shared_tree cuda).tar.zst" -o first
mv first 'moved tree'
hidden cmake -S "$REPOSITORY/examples/cmake" -B b --toolchain "$PWD/moved tree/gpuroot/toolchain.cmake"
hidden cmake --build b
b/count | counted
ldd b/count | has 'moved tree/cuda/lib'

mv 'moved tree' "it's (here)"
cp "$REPOSITORY"/examples/bazel/{main.cc,scale.h} .
gpuroot env it*here* >script
cat >>script <<'END'
"$CXX" -c main.cc -MD
test -f "$CUDA_HOME/include/cuda.h"
END
hidden sh -e script
has 'here)/usr/include' <main.d
lacks '(^| )/usr/' <main.d
