#include "smoke/clashes.h"

#include "base/text.h"

#define OLDER_COMPILER "pack an older compiler with --host-cxx, or a later toolkit"

static const struct clash clashes[] = {
    {"exception\\s+specification[^;]{0,80}\\b(?:cospi|sinpi|rsqrt)f?\\b",
     "the toolkit's math functions clash with those of glibc 2.41 and later",
     "pack a later toolkit, or a compiler with an older glibc (--host-cxx or --root)"},
    {"macro .__cudaLaunch. (?:passed|requires)|compiler and CUDA toolkit headers are incompatible",
     "nvcc and the toolkit's headers are of different releases", "install both from one release"},
    {"Unsupported \\.version [\\d.]+; current version", "nvcc's ptxas is of an older release than its cicc",
     "install both from one release"},
    {"unsupported (?:GNU|clang) version", "the toolkit rejects the host compiler as too new", OLDER_COMPILER},
    {"identifier \"_Float(?:32|64|128)x?\" is undefined|parameter packs not expanded with",
     "the toolkit cannot read the headers of this host compiler or its glibc", OLDER_COMPILER},
    {"Unsupported gpu architecture|invalid target ID", "the toolkit does not know this GPU target",
     "name one that it knows with --arch, or pack another release"},
};

const struct clash *clash_shown_by(const char *output)
{
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++)
        if (text_matches(output, clashes[i].pattern))
            return &clashes[i];
    return NULL;
}
