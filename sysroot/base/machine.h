/* The machine that gpuroot runs on, and where its loader looks for libraries. */
#pragma once

#include "base/list.h"

#if defined(__x86_64__)
#define MACHINE_CPU "x86_64"
#define MACHINE_ELF EM_X86_64
#define MACHINE_CUDA_TARGET "x86_64-linux"
#define MACHINE_LOADER "/lib64/ld-linux-x86-64.so.2"
#elif defined(__aarch64__)
#define MACHINE_CPU "aarch64"
#define MACHINE_ELF EM_AARCH64
#define MACHINE_CUDA_TARGET "sbsa-linux"
#define MACHINE_LOADER "/lib/ld-linux-aarch64.so.1"
#else
#error "gpuroot knows x86_64 and aarch64 only"
#endif

#define MACHINE_PLATFORM "linux-" MACHINE_CPU
#define MACHINE_MULTIARCH MACHINE_CPU "-linux-gnu"

/* The directories that the loader searches with no configuration. */
#define MACHINE_LIBRARY_DIRECTORIES                                                                                    \
    LIST("/lib/" MACHINE_MULTIARCH, "/usr/lib/" MACHINE_MULTIARCH, "/lib64", "/usr/lib64", "/lib", "/usr/lib")

/* The ones that /etc/ld.so.conf adds. */
GPtrArray *machine_configured_directories(void);
/* The first library of that name in `directories` that this machine can load, or NULL. */
char *machine_find_library(const char *const *directories, const char *name);
