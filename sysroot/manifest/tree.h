/* Trees on the disk: checking one against its manifest, and making its directories. */
#pragma once

#include "base/files.h"
#include "base/path.h"
#include "base/work.h"
#include "manifest/findings.h"
#include "manifest/manifest.h"

enum scrutiny {
    CHECK_SIZES, /* names, kinds, modes and sizes */
    CHECK_TIMES, /* and that nothing was written since unpacking */
    CHECK_BYTES, /* or every byte */
    CHECK_ALL,   /* or both */
};

/* Directories that container runtimes mount over, parents first. A tree may have them, empty, unlisted. */
extern const char *const tree_mount_points[];

/* `findings` may be NULL. */
bool tree_check(const char *root, const Manifest *manifest, enum scrutiny scrutiny, struct work *work,
                struct findings *findings, struct error *err);
/* Makes `root` and every directory of the manifest in it. In a group's directory (setgid, with umask 002), they are the
 * group's to change. */
bool tree_create_directories(const char *root, const Manifest *manifest, struct error *err);
