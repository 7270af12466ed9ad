/* An audit with what the built-in recipes know: a log may name a toolkit that no sysroot holds. */
#pragma once

#include "audit/audit.h"

/* As audit(). */
Audit *survey_and_audit(const GPtrArray *files, const struct intended *sysroot, struct error *err);
