#include "base/machine.h"

#include "base/binary.h"
#include "base/files.h"
#include "base/path.h"

static void add_configured(GPtrArray *directories, const char *file, uint32_t depth)
{
    g_autofree char *text = depth < 8 ? file_peek(file, MIB) : NULL;
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        g_strstrip(*line);
        if (**line == '/')
            strings_add_once(directories, *line);
        if (!g_str_has_prefix(*line, "include"))
            continue;
        const char *pattern = g_strchug(*line + strlen("include"));
        g_autoptr(GPtrArray) included = path_glob(*pattern == '/' ? NULL : "/etc", pattern);
        EACH (const char, other, included)
            add_configured(directories, other, depth + 1);
    }
}

GPtrArray *machine_configured_directories(void)
{
    GPtrArray *directories = strings_new();
    add_configured(directories, "/etc/ld.so.conf", 0);
    return directories;
}

char *machine_find_library(const char *const *directories, const char *name)
{
    EACH_STRING (directory, directories) {
        g_autofree char *path = path_join(directory, name);
        g_autoptr(Binary) binary = binary_read(path);
        if (binary && binary->native)
            return g_steal_pointer(&path);
    }
    return NULL;
}
