/* The linker scripts that stand in for libraries, as libc.so does. */
#pragma once

#include "base/list.h"

/* The files that INPUT and GROUP name, but for -l options. If `rooted` is given, it receives the script with "="
 * before each absolute path, which makes the linker look in the sysroot wherever the script itself lies. */
GPtrArray *script_inputs(const char *text, GString *rooted);
