/* The install that a plan was made from, for the smoke test to compare the tree with. */
#pragma once

#include "plan/plan.h"
#include "smoke/smoke.h"

/* `cxx` is the host compiler of a plan that packs none; NULL for the usual one. */
struct reference reference_to(Plan *plan, const char *cxx);
