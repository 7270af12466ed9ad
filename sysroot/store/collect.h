/* Listing the store's trees, and trimming it. */
#pragma once

#include "manifest/manifest.h"

struct stored {
    struct digest id;
    Manifest *manifest;     /* NULL if it is damaged */
    int64_t used;           /* seconds since the epoch */
    int64_t used_elsewhere; /* the same, on another machine */
    bool in_use, pinned, removed;
};

/* Most recently used first. NULL if the store cannot be read. */
GPtrArray *store_list(struct error *err);
/* Removes the trees unused for `max_age` seconds, and the least recently used ones past `max_size` bytes, but none
 * that is pinned or that a process holds. Another machine's hold may not be seen, so size is no reason to remove a tree
 * that one has used in the last day. Marks them in `trees`. */
bool store_collect(GPtrArray *trees, uint64_t max_age, uint64_t max_size, struct error *err);
