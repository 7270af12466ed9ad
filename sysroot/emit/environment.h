/* The variables that point builds at a tree. */
#pragma once

#include "manifest/manifest.h"

/* An object of names and values, for the tree at `root` ("" where it is the root directory). */
json_t *environment_for(const Manifest *manifest, const char *root, bool has_host);
/* Lines for a POSIX shell. Search paths and flags are put before what the shell already has. */
char *environment_script(json_t *variables);
/* What XLA's build wants of the tree's toolkits and does not find there. */
GPtrArray *environment_xla_gaps(const Manifest *manifest);
