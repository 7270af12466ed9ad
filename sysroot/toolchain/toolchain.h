/* A host compiler becomes part of a plan: the compiler, binutils, glibc and a shell. */
#pragma once

#include "resolve/resolve.h"

/* `host_cxx` is a path, a name on PATH, or NULL for the usual compiler. Refuses one that a toolkit of the plan rejects.
 */
bool toolchain_add(Plan *plan, const struct request *request, struct error *err);
