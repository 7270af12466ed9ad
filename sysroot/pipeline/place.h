/* A tree made straight from a plan, with no archive between. */
#pragma once

#include "plan/plan.h"

struct placed {
    uint64_t linked, copied;
};
/* Writes the plan's files under `root`. With `link`, as hardlinks of the sources where that is allowed and the mode
 * is right. Names of one source become hardlinks of each other. */
bool tree_place(const Plan *plan, const char *root, bool link, struct placed *placed, struct error *err);
