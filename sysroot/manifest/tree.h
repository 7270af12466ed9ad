/* Trees on the disk: checking one against its manifest, and making one straight from a plan. */
#pragma once

#include "base/work.h"
#include "manifest/findings.h"
#include "manifest/manifest.h"
#include "plan/plan.h"

enum scrutiny {
    CHECK_SIZES, /* names, kinds, modes and sizes */
    CHECK_TIMES, /* and that nothing was written since unpacking */
    CHECK_BYTES, /* or every byte */
};

/* `findings` may be NULL. */
bool tree_check(const char *root, const Manifest *manifest, enum scrutiny scrutiny, struct work *work,
                struct findings *findings, struct error *err);
/* Makes `root` and every directory of the manifest in it. */
bool tree_create_directories(const char *root, const Manifest *manifest, struct error *err);

struct placed {
    uint64_t linked, copied;
};
/* Writes the plan's files under `root`. With `link`, as hardlinks of the sources where that is allowed and the mode
 * is right. Names of one source become hardlinks of each other. */
bool tree_place(const Plan *plan, const char *root, bool link, struct placed *placed, struct error *err);
