/* What every module uses: the C library, GLib's containers, and scope-bound clean-up. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define GPUROOT_VERSION "0.1.0"

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)

static inline void close_descriptor(const int *fd)
{
    int saved = errno;
    if (*fd >= 0)
        close(*fd);
    errno = saved;
}
#define AUTO_CLOSE __attribute__((cleanup(close_descriptor)))

/* Visits each element of a GPtrArray as `type *item`, including those appended on the way. */
#define EACH(type, item, array)                                                                                        \
    for (type **item##_base = NULL, *item = NULL; !item##_base; item##_base = &item)                                   \
        for (guint item##_at = 0; item##_at < (array)->len && ((item) = (array)->pdata[item##_at], true); item##_at++)

/* Visits each string of a NULL-terminated list, which may itself be NULL. */
#define EACH_STRING(item, list)                                                                                        \
    for (const char *const *item##_at = (const char *const *)(list), *item; item##_at && ((item) = *item##_at);        \
         item##_at++)

/* A NULL-terminated list of strings that lasts to the end of the block. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline bool same(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}
