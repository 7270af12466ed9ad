#!/usr/bin/env bash
# The latter with the machine's ROCm and LLVM hidden.
. "${0%/*}/../../support/case.sh"

need_rocm
tree=$(shared_tree rocm)
cp "$REPOSITORY"/examples/bazel/{scale.cu,scale.h,main.cc} .
gpuroot run "$tree" -- sh -e <<'END'
hipcc --amdgpu-target=gfx900 -c scale.cu -o k.o
c++ -c main.cc
hipcc k.o main.o -o app
END
gpuroot run "$tree" -- ./app | scaled_with_hip
gpuroot run "$tree" -- hipconfig --platform --newline --rocmpath | is amd /rocm
grep -q amdhsa--gfx900 app

gpuroot export "$tree.tar.zst" --format prefix -o rocm.tar.zst
mkdir prefix
tar -xf rocm.tar.zst -C prefix
hide=()
for directory in /usr/include/hip /usr/lib/llvm-* /usr/lib/*/amdgcn; do hide+=(--tmpfs "$directory"); done
for library in /usr/lib/*-gnu/lib{LLVM,clang-cpp}*.so.*; do hide+=(--ro-bind /dev/null "$(realpath "$library")"); done
bwrap --dev-bind / / "${hide[@]}" prefix/bin/hipcc --offload-arch=gfx906 -c scale.cu -o p.o
grep -q amdhsa--gfx906 p.o
ls -A prefix >names
is .info amdgcn bin include lib llvm share <names
