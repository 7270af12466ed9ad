#!/usr/bin/env bash
# To link a program with a shared library, GNU ld opens those that it needs by their SONAMEs. An install finds the
# driver's among the machine's; a tree has no file of that name to load, and neither has a link-only one for cuBLAS.
. "${0%/*}/../../support/case.sh"

need_cuda
gpuroot build -q --cuda "$CUDA" --only nvcc,cuda_driver,cublas --link-only --no-smoke --dir tree
echo 'int work(void); int main(void) { return work(); }' >main.c

printf '#include <cuda.h>\nint work(void) { return cuInit(0); }\n' >driver.c
gpuroot run tree -- nvcc -shared -Xcompiler -fPIC driver.c -lcuda -o libdriver.so
gpuroot run tree -- cc main.c ./libdriver.so -o driver
hidden gpuroot exec tree -- cc main.c ./libdriver.so -o driver

printf '#include <cublas_v2.h>\nint work(void) { int major; return cublasGetProperty(MAJOR_VERSION, &major); }\n' >blas.c
gpuroot run tree -- nvcc -shared -Xcompiler -fPIC blas.c -lcublas -o libblas.so
hidden gpuroot exec tree -- cc main.c ./libblas.so -o blas
LD_LIBRARY_PATH=$CUDA/lib64:$CUDA/lib ./blas

# What they lack is still an error.
echo 'int cuNoSuchCall(void), cuInit(int); int work(void) { return cuInit(0) + cuNoSuchCall(); }' >wrong.c
gpuroot run tree -- cc -shared -fPIC wrong.c -lcuda -o libwrong.so
exits 1 gpuroot run tree -- cc main.c ./libwrong.so
says 'undefined reference' cuNoSuchCall

# No loader is led there, and none would take them.
readelf -d driver blas | lacks gpuroot/needed
gpuroot env tree | lacks gpuroot/needed
exits 127 env LD_LIBRARY_PATH=tree/gpuroot/needed ./driver
says libcuda.so.1 'no loadable segments'
