/* Package files, merged in a scratch root: Debian's and RPM's at their own paths, and the rest where these say. */
#pragma once

#include "root/extract.h"

#define CONDA_PLACE "opt/conda"
#define WHEELS_PLACE "opt/wheels"
#define TARBALLS_PLACE "opt/tarballs" /* a directory for each */
/* Says that a directory holds packages of any kind, as /usr does. */
#define SHARED_MARK ".gpuroot-shared"

bool is_package_name(const char *path);
bool packages_unpack(struct extraction *extraction, const GPtrArray *files, struct error *err);
