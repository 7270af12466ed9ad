/* Files that only save time. One that is missing, damaged or another user's reads as absent, and one that cannot be
 * written is not. */
#pragma once

#include "base/base.h"

/* Where the cache file for `key` lives in `directory`, for this user on this machine. */
char *cache_path(const char *directory, const char *key);
GBytes *cache_load(const char *path);
void cache_save(const char *path, const void *data, size_t size);
