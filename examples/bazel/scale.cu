#include "scale.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

namespace {

__global__ void multiply(float *values, size_t count, float factor)
{
    size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count)
        values[index] *= factor;
}

} // namespace

std::string scale(std::vector<float> &values, float factor)
{
    size_t bytes = values.size() * sizeof(float);
    float *on_gpu = nullptr;
    auto status = GPU(Malloc)(&on_gpu, bytes);
    if (status == GPU(Success))
        status = GPU(Memcpy)(on_gpu, values.data(), bytes, GPU(MemcpyHostToDevice));
    if (status == GPU(Success)) {
        multiply<<<(values.size() + 255) / 256, 256>>>(on_gpu, values.size(), factor);
        status = GPU(GetLastError)();
    }
    if (status == GPU(Success))
        status = GPU(Memcpy)(values.data(), on_gpu, bytes, GPU(MemcpyDeviceToHost));
    (void)GPU(Free)(on_gpu);
    return status == GPU(Success) ? "" : GPU(GetErrorString)(status);
}
