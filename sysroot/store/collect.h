/* Listing the store's trees, and trimming it. */
#pragma once

#include "manifest/manifest.h"

struct stored {
    struct digest id;
    Manifest *manifest; /* NULL if it is damaged */
    int64_t used;       /* seconds since the epoch */
    bool in_use, removed;
};

/* Most recently used first. */
GPtrArray *store_list(void);
/* Removes the trees unused for `max_age` seconds, and the least recently used ones past `max_size` bytes, but none
 * that a process holds. Marks them in `trees`. */
bool store_collect(GPtrArray *trees, uint64_t max_age, uint64_t max_size, struct error *err);
