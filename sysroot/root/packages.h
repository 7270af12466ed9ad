/* What dpkg and conda say about the files of a prefix that many packages share. */
#pragma once

#include "root/root.h"

typedef struct package {
    char *name, *version;
    GPtrArray *files;        /* absolute; dpkg lists directories too */
    GPtrArray *headers_from; /* names of the packages that its headers may include: Debian's -dev dependencies */
    GPtrArray *licenses;     /* absolute; not all need be there */
} Package;

void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

/* The installed package of that name in `prefix`, a conda environment or a /usr; or NULL. */
Package *package_find(Root *root, const char *prefix, const char *name);
/* A list of Package: those that own any of these real paths. `owned` gets each path that one of
 * them owns. */
GPtrArray *packages_owning(Root *root, const GPtrArray *paths, GHashTable *owned);
