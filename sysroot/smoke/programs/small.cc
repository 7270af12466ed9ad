// A kernel that is quick to compile, and still uses the toolkit's headers and its device library.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

extern "C" __global__ void gpuroot_smoke_kernel(float *values, float scale)
{
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    values[index] = expf(values[index] * scale) / (scale + static_cast<float>(index));
}
