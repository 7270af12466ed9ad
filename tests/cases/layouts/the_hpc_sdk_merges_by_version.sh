#!/usr/bin/env bash
# The newest CUDA, with its own math libraries.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda sdk/cuda/13.0
cuda sdk/cuda/12.4
file sdk/math_libs/13.0/include/cublas.h right
file sdk/math_libs/12.4/include/cublas.h wrong
nccl sdk/comm_libs/nccl/include/nccl.h
library sdk/comm_libs/nccl/lib/libnccl.so.2 libnccl.so.2
END
pack --cuda sdk --dir t | has 'nccl 2.20.1'
is right <t/cuda/include/cublas.h
id=$(id_of --cuda sdk)
id_of --cuda sdk/cuda/13.0 | is "$id"
