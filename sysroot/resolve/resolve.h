/* Installs and recipes become a plan. Nothing else in gpuroot looks at an install. */
#pragma once

#include "plan/plan.h"

/* Any list may be NULL. */
struct request {
    const GPtrArray *installs; /* "NAME=DIR"; with none, they are discovered */
    const GPtrArray *recipes;  /* files */
    const GPtrArray *only, *without, *only_arch;
    const char *host_cxx; /* NULL for the usual one */
    bool no_host;
};

Plan *resolve(const struct request *request, struct error *err);
/* A plan of the host toolchain alone, for a tree that was packed without one and has these system
 * `libraries` of its own. */
Plan *resolve_host(const char *cxx, const GPtrArray *libraries, struct error *err);
