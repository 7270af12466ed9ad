/* A sorted walk that follows links, and leaves out with a warning whatever a flat tree cannot hold: dangling and
 * looping links, links to an ancestor or to a system directory, special files, and names that are not UTF-8. */
#pragma once

#include "plan/plan.h"

struct walk {
    Plan *plan;
    /* Paths are relative to the start of the walk. */
    bool (*wanted)(void *data, const char *relative, bool directory);
    /* `entry` has its source, real path, identity and mode; the rest is the visitor's to fill in. */
    bool (*visit)(void *data, const char *relative, struct entry *entry, struct error *err);
    void *data;
};

/* Walks the directory `start`, or visits it as "" if it is a file. */
bool walk_run(const struct walk *walk, const char *start, struct error *err);
/* Whether `real` is /usr/include, /usr/lib or another directory that all of a machine's software shares. */
bool is_system_directory(const char *real);
