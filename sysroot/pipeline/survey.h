/* An audit with what the built-in recipes know: a log may name a toolkit that no sysroot holds. */
#pragma once

#include "audit/audit.h"

/* As audit(). */
json_t *survey_and_audit(const GPtrArray *files, const Manifest *manifest, const char *root, struct error *err);
