/* Whether a toolkit can work with the host compiler and its C library. */
#pragma once

#include "plan/plan.h"
#include "toolchain/compiler.h"

bool toolkit_accepts(const Plan *plan, const struct component *toolkit, const Compiler *compiler, struct error *err);
