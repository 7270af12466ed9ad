/* Where a failed rule lives, from its label and the path of its BUILD file. */
#pragma once

#include "audit/log.h"

struct site {
    const char *workspace;   /* any may be NULL */
    const char *output_base; /* Bazel's own directory, in which it keeps external/ and execroot/ */
    const char *repository;  /* the rule's, as external/ names it; NULL for the main one */
};

/* The strings are kept in `names`. */
struct site site_of(const struct complaint *complaint, GStringChunk *names);
/* The end of an absolute `path` that lies in Bazel's output base or sandbox, as a rule would spell it; or NULL. */
const char *site_within_bazel(const struct site *site, const char *path);
/* The external repository that a relative path or a label lies in; NULL for the main one. */
const char *repository_of(const char *path, GStringChunk *names);
