/* The scripts that start a tree's compilers from wherever the tree is. */
#pragma once

#include "plan/plan.h"

/* Where the tree's linker looks for libraries last, and where the programs that it links look for them. Paths in the
 * tree. */
struct link_paths {
    const GPtrArray *search, *run;
};

/* Those of the packed host toolchain. */
void emit_host_wrappers(Plan *plan, const struct link_paths *paths);
/* Those that the component's recipe asks for. */
bool emit_recipes_wrappers(Plan *plan, struct component *component, struct error *err);
