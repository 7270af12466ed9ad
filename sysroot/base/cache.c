#include "base/cache.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/staging.h"

#include <stdio.h>

char *cache_path(const char *directory, const char *key)
{
    g_autofree char *whole = g_strdup_printf("%s %ju %s", g_get_host_name(), (uintmax_t)geteuid(), key);
    struct digest name = digest_of_text(whole);
    return g_strdup_printf("%s/%.32s", directory, digest_hex(&name).text);
}

GBytes *cache_load(const char *path)
{
    AUTO_ERROR struct error ignored = {0};
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return NULL;
    g_autoptr(GBytes) bytes = file_read(path, 256 * MIB, &ignored);
    if (!bytes || g_bytes_get_size(bytes) < sizeof(struct digest))
        return NULL;
    size_t size = g_bytes_get_size(bytes) - sizeof(struct digest);
    const char *data = g_bytes_get_data(bytes, NULL);
    struct digest actual = digest_of(data, size);
    return digest_equal(&actual, data + size) ? g_bytes_new_from_bytes(bytes, 0, size) : NULL;
}

void cache_save(const char *path, const void *data, size_t size)
{
    AUTO_ERROR struct error ignored = {0};
    AUTO_STAGING struct staging staging = {0};
    if (!staging_begin_for(&staging, path, &ignored))
        return;
    /* No flush: after a crash the checksum tells. */
    struct digest checksum = digest_of(data, size);
    AUTO_CLOSE int fd = file_create(staging.path, 0600, &ignored);
    if (fd >= 0 && file_write_at(fd, path, data, size, 0, &ignored)
        && file_write_at(fd, path, &checksum, sizeof checksum, size, &ignored))
        (void)rename(staging.path, path);
}
