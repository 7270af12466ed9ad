/* Handing an archive over to other tools. Each export verifies the archive, and appears whole or not at all. */
#pragma once

#include "archive/archive.h"

struct export
{
    const Archive *archive;
    const char *output;
    const char *url; /* where Bazel will fetch the archive; may be NULL */
    struct work *work;
    json_t *result; /* gets `path`, and `usage`: how to use it */
};

typedef bool export_fn(const struct export *export, struct error *err);
export_fn export_distdir, export_registry, export_split, export_oci, export_spdx, export_prefix, export_squashfs;

/* Verifies the archive, copies it to `final`, and gives the file's SHA-256. It replaces no other file. */
bool export_copy(const struct export *export, const char *final, struct digest *sha256, struct error *err);
void export_report(const struct export *export, const char *path, const char *usage, ...) G_GNUC_PRINTF(3, 4);
