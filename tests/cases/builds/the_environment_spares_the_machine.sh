#!/usr/bin/env bash
# env and exec set up a build, and change nothing else.
. "${0%/*}/../../support/case.sh"

need_cuda
tree=$(shared_tree cuda)
gpuroot env "$tree" >script
# shellcheck disable=SC1091 # written above
after_env() { (. ./script && "$@"); }

for program in cmake ninja apt python3; do
    after_env ldd "$(command -v $program)" | lacks "$tree"
done
after_env nvcc -cudart shared -arch=sm_80 "$REPOSITORY/examples/cmake/count.cu" -o count
after_env ldd count | has "libcudart.so.13 => $tree/"
after_env ./count | counted

NCCL_HOME=/old after_env env | lacks '^NCCL_HOME='
NCCL_HOME=/old gpuroot exec "$tree" -- env | lacks '^NCCL_HOME='

mkdir shadow
echo '#error shadowed' >shadow/cuda_runtime.h
echo '#error shadowed' >shadow/stdio.h
echo '#include <stdio.h>' >a.c
CPATH=$PWD/shadow gpuroot exec "$tree" -- cc -c a.c
CPATH=$PWD/shadow LIBRARY_PATH=/old ok gpuroot env "$tree"
says warning CPATH LIBRARY_PATH

exits 7 gpuroot exec "$tree" -- sh -c 'exit 7'
exits 127 gpuroot exec "$tree" -- no-such-program
says no-such-program

GPUROOT=/earlier XLA_FLAGS='--xla_gpu_cuda_data_dir=/earlier/cuda --mine' gpuroot exec "$tree" -- printenv XLA_FLAGS |
    is "--xla_gpu_cuda_data_dir=$tree/cuda --mine"
