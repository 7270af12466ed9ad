/* From what the user typed, or from nothing, to the roots of installs. */
#pragma once

#include "plan/plan.h"

/* Adds the install that `given` names or lies in, and the installs that belong with it. */
bool install_add(struct component *component, const char *given, struct error *err);
/* Adds one root as it is, unless the component has it. */
void install_add_root(struct component *component, const char *root);
/* The installs of `recipe` on this machine, the likeliest first, each as a root and then how it was found. */
GPtrArray *install_discover(const Recipe *recipe);
