/* Why Bazel rejects a header, or would, and what to do about it. */
#pragma once

#include "manifest/manifest.h"

/* What can be known of toolkits that are in no sysroot. */
struct survey {
    GPtrArray *vendors; /* struct vendor */
    GPtrArray *links;   /* usual spellings of installs on this machine that are symlinks */
};

struct vendor {
    const char *name;
    const GPtrArray *places; /* patterns of its files */
};

/* `files` are depfiles or Bazel logs; "-" is the standard input. `manifest` and `root` describe the sysroot that the
 * build should be using, and may be NULL. Gives an array of {path, cause, detail, fix}, where the cause is one of
 * symlink, host-header, toolkit-header and project-header. */
json_t *audit(const GPtrArray *files, const Manifest *manifest, const char *root, const struct survey *survey,
              struct error *err);
