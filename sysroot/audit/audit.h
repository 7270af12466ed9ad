/* Why Bazel rejects a header, or would, and what to do about it. */
#pragma once

#include "manifest/manifest.h"

/* `files` are depfiles or Bazel logs; "-" is the standard input. `manifest` and `root` describe the sysroot that the
 * build should be using, and may be NULL. Gives an array of {path, cause, detail, fix}, where the cause is one of
 * symlink, host-header, toolkit-header and project-header. */
json_t *audit(const GPtrArray *files, const Manifest *manifest, const char *root, struct error *err);
