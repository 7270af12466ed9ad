/* The tree as a Bazel repository, and the text that a workspace needs in order to use it. */
#pragma once

#include "resolve/plan.h"

/* Adds BUILD.bazel, MODULE.bazel, defs.bzl and what they load. */
void emit_bazel(Plan *plan);
/* MODULE.bazel; with a `version` for a registry, or NULL. */
char *bazel_module(const char *version);
/* The lines for a user's MODULE.bazel. */
char *bazel_stanza(const char *url, const struct digest *sha256, bool has_toolchain);
/* Where the archive `path` will be found: under `base`, or (for NULL) where it is. */
char *bazel_url(const char *base, const char *path);
