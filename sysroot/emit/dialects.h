/* A list of struct setting as lines for a shell, or as a modulefile. */
#pragma once

#include "emit/environment.h"

/* `name` is sh, fish, csh, lua or tcl. */
char *dialect_script(const char *name, const GPtrArray *settings);
