/* A directory as a Bazel registry of the one module, gpuroot. */
#pragma once

#include "manifest/manifest.h"

struct module {
    const char *version;
    const char *text; /* of its MODULE.bazel */
    const char *url;
    struct digest sha256;
};

char *registry_version(const Manifest *manifest);
bool registry_add(const char *registry, const struct module *module, struct error *err);
