#!/usr/bin/env bash
# With NCCL merged in, and the machine's toolkit hidden.
. "${0%/*}/../../support/case.sh"

need_cuda
gpuroot export "$(shared_tree nccl).tar.zst" --format prefix -o cuda.tar
mkdir p
tar -xf cuda.tar -C p
echo '#include <nccl.h>' | cat - "$REPOSITORY/examples/cmake/count.cu" >a.cu
bwrap --dev-bind / / --tmpfs "$(realpath "$CUDA")" p/bin/nvcc -arch=sm_80 a.cu -Lp/lib -lnccl -o a
echo p/* p/share/licenses/* | is 'p/bin p/include p/lib p/lib64 p/nvvm p/share p/targets p/share/licenses/cuda p/share/licenses/nccl'
