/* Recipes and a root become a plan. The host compiler is added between the two halves. */
#pragma once

#include "plan/plan.h"
#include "root/origin.h"

/* Any list may be NULL. */
struct request {
    const Origin *origin;
    const struct platform *target; /* NULL for the root's own */
    const GPtrArray *installs;     /* "NAME=DIR"; with none, they are discovered */
    const GPtrArray *recipes;      /* files of this machine */
    const GPtrArray *only, *without, *only_arch;
    const GPtrArray *tools; /* for the sandbox */
    const char *host_cxx;   /* NULL for the usual one */
    bool no_host, link_only;
};

/* Adds the components that were asked for, each whole and diagnosed. */
bool resolve_components(Plan *plan, const struct request *request, struct error *err);
/* Adds the libraries that the plan's binaries load and the other names of its files, and checks the whole. */
bool resolve_finish(Plan *plan, bool link_only, struct error *err);
/* Names the package files of `origin` that gave the finished plan nothing. */
void resolve_warn_of_unused_packages(Plan *plan, const Origin *origin);

/* Puts a library where the tree keeps those of the system. */
bool resolve_add_system_library(Plan *plan, const char *name, const char *source, const char *reason,
                                struct error *err);
/* `own` are patterns in each install; `root_only` (which may be NULL) count only in an install of its own. */
bool resolve_add_licenses(Plan *plan, struct component *component, const GPtrArray *own, const GPtrArray *root_only,
                          struct error *err);
/* Those of the packages that own the component's binaries. */
bool resolve_add_packages_licenses(Plan *plan, struct component *component, struct error *err);
