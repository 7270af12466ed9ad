/* The make rules that compilers write with -MD. */
#pragma once

#include "base/list.h"

/* Every prerequisite once, in order, with make's escapes undone. */
GPtrArray *depfile_prerequisites(const char *text);
/* Whether `text` is such rules and nothing else. */
bool depfile_is_one(const char *text);
