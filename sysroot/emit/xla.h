/* What the Bazel rules of XLA, JAX and TensorFlow need of a tree. manifests/xla.json has the facts. */
#pragma once

#include "manifest/manifest.h"

/* An object with a key for each file that the tree lacks, and for its value the package that has it, or null. */
json_t *xla_gaps(const Manifest *manifest);
/* The same in words: "cuda/include/nvml.h (cuda-nvml-dev), ...". */
char *xla_describe(json_t *gaps);

/* Bazel's options for the tree at `root`. With no `targets`, each toolkit's defaults are built for. */
GPtrArray *xla_options(const Manifest *manifest, const char *root, const GPtrArray *targets);
/* The options as lines of a .bazelrc. */
char *xla_bazelrc(const GPtrArray *options, struct error *err);

/* Lines for a WORKSPACE file that make the tree their sysroot and their LLVM, as far as it can be. What they would
 * still download is added to `downloads`. */
char *xla_workspace(const Manifest *manifest, const char *root, GPtrArray *downloads, struct error *err);
