/* From what the user typed, or from nothing, to the directories of installs. */
#pragma once

#include "recipe/recipe.h"
#include "root/root.h"

struct install {
    char *directory; /* as the user would spell it */
    char *real;
    bool shared; /* holds other software too, as /usr and conda environments do */
};

/* A list of struct install. */
GPtrArray *installs_new(void);
/* Adds the install that `given` names or lies in, and the installs that belong with it. */
bool installs_add_given(GPtrArray *installs, Root *root, const Recipe *recipe, const char *given, struct error *err);
/* Adds one directory as it is, unless the list has it. */
void installs_add(GPtrArray *installs, Root *root, const char *directory);

struct discovery {
    char *directory;
    char *how; /* "from $CUDA_HOME" */
};

/* A list of struct discovery: the installs of `recipe` in the root, the likeliest first. */
GPtrArray *installs_discover(Root *root, const Recipe *recipe);
