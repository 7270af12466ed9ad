/* The variables that point builds at a tree: one list, which serves `env`, `exec`, `run` and the OCI image. */
#pragma once

#include "base/warnings.h"
#include "manifest/manifest.h"

enum change {
    CHANGE_SET,
    CHANGE_UNSET,
    CHANGE_FIRST_PATH,  /* goes before the directories that the variable has */
    CHANGE_FIRST_FLAGS, /* goes before its flags */
};

struct setting {
    char *name;
    char *value; /* NULL with CHANGE_UNSET */
    enum change change;
};

/* Each gives a list of struct setting. */

/* For a place where the tree is all there is, and always has a host toolchain. `root` is "" where it is the root
 * directory. */
GPtrArray *environment_alone(const Manifest *manifest, const char *root);
/* For this machine, whose own programs must go on loading their own libraries. Refuses a `root` that cannot go on a
 * search path, and a tree for another CPU. */
GPtrArray *environment_on_this_machine(const Manifest *manifest, const char *root, Warnings *warnings,
                                       struct error *err);

/* The names of the variables in `environment` that would put other headers, libraries or programs before those of the
 * tree at `root`. */
GPtrArray *environment_shadowing(const char *const *environment, const char *root);
/* Takes those out, and whatever the search paths have of a tree that was set up earlier. */
char **environment_clean(char **environment, const char *root);
/* As g_environ_setenv(), for every setting. */
char **environment_apply(char **environment, const GPtrArray *settings);
