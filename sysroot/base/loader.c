#include "base/loader.h"

#include "base/files.h"
#include "base/path.h"

#define MOST_NESTING 8U

static void add_configured(struct confinement *inside, GPtrArray *directories, const char *file, uint32_t depth)
{
    g_autoptr(GBytes) text = confined_peek(inside, file, MIB);
    if (!text || depth == MOST_NESTING)
        return;
    g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(text, NULL), "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        g_strstrip(*line);
        if (**line == '/')
            strings_add_once(directories, *line);
        if (!g_str_has_prefix(*line, "include"))
            continue;
        const char *pattern = g_strchug(*line + strlen("include"));
        g_autoptr(GPtrArray) included = confined_glob(inside, *pattern == '/' ? "/" : "/etc", pattern);
        EACH (const char, other, included)
            add_configured(inside, directories, other, depth + 1);
    }
}

GPtrArray *loader_configured_directories(struct confinement *inside)
{
    GPtrArray *directories = strings_new();
    add_configured(inside, directories, "/etc/ld.so.conf", 0);
    return directories;
}

/* glibc's format. Before 2.32 an older table comes first; offsets count from this header. */
#define CACHE_MAGIC "glibc-ld.so.cache1.1"
struct cache_header {
    char magic[sizeof CACHE_MAGIC - 1];
    uint32_t count, rest[6];
};
struct cache_entry {
    uint32_t flags, name, path, unused;
    uint64_t capabilities;
};

GPtrArray *loader_cached(const GPtrArray *patterns)
{
    GPtrArray *paths = strings_new();
    AUTO_ERROR struct error ignored = {0};
    g_autoptr(GBytes) bytes = file_read("/etc/ld.so.cache", 64 * MIB, &ignored);
    size_t size = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    const char *start = data ? memmem(data, size, CACHE_MAGIC, strlen(CACHE_MAGIC)) : NULL;
    size = start ? size - (size_t)(start - data) : 0;
    struct cache_header header;
    if (size < sizeof header)
        return paths;
    memcpy(&header, start, sizeof header);
    size_t count = MIN(header.count, (size - sizeof header) / sizeof(struct cache_entry));
    for (size_t i = 0; i < count; i++) {
        struct cache_entry entry;
        memcpy(&entry, start + sizeof header + i * sizeof entry, sizeof entry);
        if (entry.name < size && entry.path < size && patterns_match(patterns, start + entry.name))
            strings_add(paths, start + entry.path);
    }
    return paths;
}

char *loader_find(struct confinement *inside, const struct platform *platform, const char *const *directories,
                  const char *name)
{
    EACH_STRING (directory, directories) {
        g_autofree char *path = path_join(directory, name);
        g_autoptr(Binary) binary = confined_binary(inside, path);
        if (binary_is_for(binary, platform))
            return g_steal_pointer(&path);
    }
    return NULL;
}
