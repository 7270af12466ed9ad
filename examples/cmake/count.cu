#include <cstdio>

__managed__ unsigned total;

__global__ void count()
{
    atomicAdd(&total, 1);
}

int main()
{
    count<<<4, 64>>>();
    cudaError_t status = cudaDeviceSynchronize();
    if (status == cudaSuccess)
        std::printf("%u threads ran on the GPU\n", total);
    else
        std::printf("built and loaded, but found no usable GPU: %s\n", cudaGetErrorString(status));
}
