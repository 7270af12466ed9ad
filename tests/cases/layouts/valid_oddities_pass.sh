#!/usr/bin/env bash
# CUDA 11.1's SONAME, and a plug-in whose library is not installed.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program c/bin/nvcc
file c/include/cuda.h #define CUDA_VERSION 11010
file c/include/cuda_runtime.h
library c/lib64/libcudart.so.11.1.74 libcudart.so.11.0
link c/lib64/libcudart.so -> libcudart.so.11.1.74
library c/lib64/libcufile_rdma.so.1 libcufile_rdma.so.1 libabsent.so.1 libcuda.so.1
library c/lib64/stubs/libcuda.so libcuda.so.1
END
ok pack --cuda c -o a.tar.zst
says 'cuda 11.1' 'it needs libabsent.so.1'
listing a.tar.zst cuda/lib/ | has 'libcudart.so.11.0 ' $'stubs/libcuda.so\n'
