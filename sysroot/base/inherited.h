/* What a process gets from its parent, and must not let decide a verdict. */
#pragma once

#include "base/error.h"

/* Call it before opening anything. It leaves alone what a parent may mean: ignored SIGINT, SIGTERM and SIGHUP, the
 * umask of group and others, and limits that only make work fail. */
bool inherited_reset(struct error *err);
