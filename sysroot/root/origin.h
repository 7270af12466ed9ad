/* Where a build's installs are: on this machine, or in a directory, an image or packages, which are unpacked for it. */
#pragma once

#include "base/staging.h"
#include "base/work.h"

typedef struct origin {
    char *root;             /* the directory that stands for "/" */
    GPtrArray *environment; /* an image's NAME=VALUE settings */
    char *packages;         /* the directory of that root in which they were merged; NULL for none */
    bool over_an_image;
    const GPtrArray *package_files; /* as they were given; NULL for none */
    GHashTable *by_packages;        /* a file or link, as this process spells it -> the one of those that gave it */
    struct staging scratch;
} Origin;

/* `root` is PATH or PATH:TAG. Either argument may be NULL. Packages that bring a glibc are a root of their own. */
Origin *origin_open(const char *root, const GPtrArray *packages, struct work *work, struct error *err);
/* Removes what was unpacked. */
void origin_close(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_close)
