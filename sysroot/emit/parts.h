/* Which part of a split export each file goes to (docs/format.md). */
#pragma once

#include "plan/plan.h"

/* Gives a part to each entry that has none yet. */
void emit_parts(Plan *plan);
