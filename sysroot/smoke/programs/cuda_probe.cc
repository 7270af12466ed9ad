// Prints "gpu TARGET NAME" for each GPU, or "none REASON".
#include <cuda.h>

#include <cstdio>
#include <dlfcn.h>
#include <unistd.h>

#define DRIVER(name) reinterpret_cast<decltype(&name)>(dlsym(driver, #name))

int main()
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!driver)
        return std::printf("none no NVIDIA driver\t%s\n", dlerror()) < 0;
    auto get_version = DRIVER(cuDriverGetVersion);
    auto initialise = DRIVER(cuInit);

    // Within one major release, a program with code for its GPU runs on any driver.
    int version = 0;
    if (get_version && get_version(&version) == CUDA_SUCCESS && version / 1000 < CUDA_VERSION / 1000)
        return std::printf("none the NVIDIA driver is too old: it supports CUDA %d.%d, and the toolkit is %d.%d\n",
                           version / 1000, version % 1000 / 10, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10)
            < 0;

    auto get_count = DRIVER(cuDeviceGetCount);
    auto get_device = DRIVER(cuDeviceGet);
    auto get_attribute = DRIVER(cuDeviceGetAttribute);
    auto get_name = DRIVER(cuDeviceGetName);
    int count = 0;
    int status = initialise ? initialise(0) : CUDA_ERROR_NOT_FOUND;
    if (status == CUDA_SUCCESS)
        status = get_count ? get_count(&count) : CUDA_ERROR_NOT_FOUND;
    if (status == 34)
        return std::puts("none libcuda.so.1 is the toolkit's stub, not a driver") < 0;
    if (status == CUDA_ERROR_NO_DEVICE || (status == CUDA_SUCCESS && count == 0))
        return std::puts("none the NVIDIA driver sees no GPU") < 0;
    // Outside a sandbox the driver makes this device on first use, through a setuid helper.
    if (status != CUDA_SUCCESS && access("/dev/nvidiactl", F_OK) == 0 && access("/dev/nvidia-uvm", F_OK) != 0)
        return std::puts("none there is no /dev/nvidia-uvm yet: run `nvidia-modprobe -u -c 0` first") < 0;
    if (status != CUDA_SUCCESS || !get_device || !get_attribute || !get_name)
        return std::printf(
                   "none the NVIDIA driver does not start (error %d); --sandbox none shows if the sandbox is why\n",
                   status)
            < 0;

    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        int major = 0, minor = 0;
        char name[256] = "";
        get_device(&device, i);
        get_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
        get_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
        get_name(name, sizeof name, device);
        std::printf("gpu sm_%d%d %s\n", major, minor, name);
    }
}
