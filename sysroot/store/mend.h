/* Repairing a tree while programs use it: each wrong file is replaced in one step, and no other is touched. */
#pragma once

#include "base/work.h"
#include "manifest/manifest.h"

/* Takes what `root` lacks out of `fresh`, a sound tree beside it. What does not belong in a tree may be someone's, and
 * is moved below `aside`. */
bool mend_tree(const char *root, const char *fresh, const char *aside, const Manifest *manifest, struct work *work,
               struct error *err);
