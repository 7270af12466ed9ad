#!/usr/bin/env bash
# NCCL, cuDNN, OpenMP and link-time optimisation, with no path given.
. "${0%/*}/../../support/case.sh"

need_cuda
tree=$(shared_tree nccl)
cat >a.cu <<'END'
#include <cstdio>
#include <nccl.h>
#include <omp.h>
__device__ int twice(int);
__global__ void kernel(int *p) { *p = twice(*p); }
int main()
{
    int version = 0, threads = 0;
    ncclGetVersion(&version);
#pragma omp parallel num_threads(3) reduction(+ : threads)
    threads++;
    printf("%d %d\n", version == NCCL_VERSION_CODE, threads);
}
END
echo '__device__ int twice(int x) { return 2 * x; }' >b.cu
gpuroot run "$tree" -- sh -ec 'nvcc -arch=sm_80 -rdc=true -dlto -Xcompiler -fopenmp a.cu b.cu -lnccl -o a; ./a' | is '1 3'

cuda_install c
cp "$CUDA"/include/cudnn*.h c/include
cp "$CUDA/lib/libcudnn.so.9" c/lib
gpuroot build -q --cuda c --no-smoke --dir t
printf '#include <cudnn.h>\nint main() { return cudnnGetVersion() == 0; }\n' >n.cu
gpuroot run t -- nvcc n.cu -lcudnn -o n
readelf -d n | has libcudnn.so.9
