#include "audit/links.h"

#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"

struct links {
    GStringChunk *names;
    GHashTable *by_target; /* a real directory -> "LINK -> TARGET" */
    GHashTable *visited;   /* a path -> struct stop */
};

struct stop {
    bool is_directory;
    const char *link; /* "LINK -> TARGET", if it is one */
};

/* The target of `path`, if it is a link that counts. */
static char *target_of(const char *path)
{
    g_autofree char *real = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? path_real(path) : NULL;
    return real && !is_system_directory(platform_here(), real) ? g_steal_pointer(&real) : NULL;
}

static char *described(const Links *links, const char *link, const char *target)
{
    g_autofree char *text = g_strdup_printf("%s -> %s", link, target);
    return g_string_chunk_insert_const(links->names, text);
}

static void note_links_among(Links *links, const GPtrArray *paths)
{
    EACH (const char, path, paths) {
        g_autofree char *target = target_of(path);
        if (!target || !is_directory(target) || path_below(path, target)
            || g_hash_table_contains(links->by_target, target))
            continue;
        g_hash_table_insert(links->by_target, g_strdup(target), described(links, path, target));
    }
}

Links *links_new(const GPtrArray *known, GStringChunk *names)
{
    Links *links = g_new(Links, 1);
    *links = (Links){names, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    note_links_among(links, known);
    return links;
}

void links_free(Links *links)
{
    g_hash_table_unref(links->by_target);
    g_hash_table_unref(links->visited);
    g_free(links);
}

static const struct stop *stop_at(Links *links, const char *path)
{
    struct stop *stop = g_hash_table_lookup(links->visited, path);
    if (stop)
        return stop;
    g_autofree char *target = target_of(path);
    stop = g_new(struct stop, 1);
    *stop = (struct stop){is_directory(path), target ? described(links, path, target) : NULL};
    g_hash_table_insert(links->visited, g_strdup(path), stop);

    bool may_hold_installs = stop->is_directory && !path_below(path, "/usr/lib") && !strstr(path, "/include");
    if (may_hold_installs) {
        g_autoptr(GPtrArray) inside = path_glob(path, "*");
        note_links_among(links, inside);
    }
    return stop;
}

const char *link_behind(Links *links, const char *path)
{
    const char *leading = NULL;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        g_autofree char *start = g_strndup(path, (size_t)(end - path));
        const struct stop *stop = stop_at(links, start);
        if (stop->link)
            return stop->link;
        if (!stop->is_directory)
            break;
        if (!leading)
            leading = g_hash_table_lookup(links->by_target, start);
    }
    return leading;
}
