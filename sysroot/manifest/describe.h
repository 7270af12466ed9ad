/* A hashed plan becomes a manifest. */
#pragma once

#include "manifest/manifest.h"
#include "plan/plan.h"

Manifest *manifest_describe(const Plan *plan, struct error *err);
