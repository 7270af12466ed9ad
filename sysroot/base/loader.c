#include "base/loader.h"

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
