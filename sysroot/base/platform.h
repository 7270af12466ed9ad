/* The kinds of Linux that gpuroot knows, and what each calls things. */
#pragma once

#include "base/list.h"

struct platform {
    const char *name; /* as a manifest spells it */
    const char *cpu, *multiarch;
    const char *architecture; /* as Debian and OCI spell the CPU */
    const char *cuda_target;  /* for recipes */
    const char *loader;       /* absolute */
    uint16_t elf_machine;
    const char *const *library_directories; /* that the loader searches with no configuration */
};

/* This machine's first, and then NULL. */
extern const struct platform *const platforms[];

static inline const struct platform *platform_here(void)
{
    return platforms[0];
}

/* NULL for an unknown name. */
const struct platform *platform_named(const char *name);

/* The SONAMEs of the glibc that starts programs, and then NULL. */
extern const char *const glibc_libraries[];
/* Whether `name` is one of them, or the loader. */
bool is_glibc_library(const struct platform *platform, const char *name);
/* Whether `name` is the SONAME of a run-time library that comes with any C++ compiler. */
bool is_compiler_library(const char *name);

/* Whether `real` is /usr/include, /usr/lib or another directory that all of a machine's software shares. */
bool is_system_directory(const struct platform *platform, const char *real);
