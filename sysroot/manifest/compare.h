/* What changed between two manifests, by component. */
#pragma once

#include "manifest/manifest.h"

/* An array with {name, old_version, new_version, added, removed, changed} for each component that differs. A version
 * is null where the component is absent. */
json_t *manifest_compare(const Manifest *old, const Manifest *new);
