// Prints "gpu TARGET NAME" for each GPU, or "none REASON".
#include "gpu.h"

#include <cstring>
#include <unistd.h>

int main()
{
    if (access("/dev/kfd", F_OK) != 0)
        return std::puts("none no AMD GPU driver\tthere is no /dev/kfd") < 0;
    if (access("/dev/kfd", R_OK | W_OK) != 0)
        return std::puts("none no access to /dev/kfd: join the group that owns it, usually render") < 0;
    int count = 0;
    hipError_t status = hipGetDeviceCount(&count);
    if (status != hipSuccess || count == 0)
        return std::printf("none HIP sees no AMD GPU: %s\n", hipGetErrorString(status)) < 0;

    for (int i = 0; i < count; i++) {
        hipDeviceProp_t device;
        CHECK(hipGetDeviceProperties(&device, i));
        // Code built without the features after the colon runs with any setting of them.
        int length = static_cast<int>(std::strcspn(device.gcnArchName, ":"));
        std::printf("gpu %.*s %s\n", length, device.gcnArchName, device.name);
    }
}
