// One spelling for CUDA's and HIP's runtime calls.
#pragma once

#include <cstdio>
#include <cstdlib>

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

#define CHECK(call) check(call, #call)

inline void check(GPU(Error_t) status, const char *call)
{
    if (status == GPU(Success))
        return;
    std::printf("error: %s gave %d: %s\n", call, static_cast<int>(status), GPU(GetErrorString)(status));
    std::exit(1);
}
