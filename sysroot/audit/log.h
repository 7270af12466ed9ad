/* Bazel's complaints about inclusions, out of a log as it was pasted: with colours, timestamps or quoting. */
#pragma once

#include "base/list.h"

struct inclusion {
    char *path;
    char *rule, *source; /* either may be NULL */
};

GPtrArray *inclusions_new(void);
void inclusions_add(GPtrArray *inclusions, const char *path, const char *rule, const char *source);

/* Adds the headers that the log lists, and gives the count of complaints. */
size_t log_read_inclusions(const char *text, GPtrArray *inclusions);
/* Whether `text` looks like Bazel's output at all. */
bool log_is_bazels(const char *text);
