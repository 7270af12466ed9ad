#include "audit/site.h"

#include "base/path.h"

static const char *keep(GStringChunk *names, const char *start, size_t length)
{
    g_autofree char *text = g_strndup(start, length);
    return length ? g_string_chunk_insert_const(names, text) : NULL;
}

/* The place after `count` components of a path, or its end. */
static const char *skip_components(const char *path, uint32_t count)
{
    for (uint32_t i = 0; i < count && *path; i++) {
        path += strcspn(path, "/");
        path += strspn(path, "/");
    }
    return path;
}

const char *repository_of(const char *path, GStringChunk *names)
{
    if (g_str_has_prefix(path, "bazel-out/"))
        path = skip_components(path, 3);
    if (g_str_has_prefix(path, "external/") || g_str_has_prefix(path, "../"))
        path = skip_components(path, 1);
    else if (*path == '@')
        path += strspn(path, "@");
    else
        return NULL;
    return keep(names, path, strcspn(path, "/:"));
}

/* The directory of the BUILD file, less the rule's package. */
static const char *repository_root(const struct complaint *complaint, GStringChunk *names)
{
    const char *slashes = complaint->rule ? strstr(complaint->rule, "//") : NULL;
    if (!slashes)
        return NULL;
    g_autofree char *directory = path_parent(complaint->build_file);
    size_t length = strcspn(slashes + 2, ":");
    g_autofree char *package = g_strndup(slashes + 1, length ? length + 1 : 0);
    return g_str_has_suffix(directory, package) ? keep(names, directory, strlen(directory) - strlen(package)) : NULL;
}

struct site site_of(const struct complaint *complaint, GStringChunk *names)
{
    struct site site = {.repository = complaint->rule ? repository_of(complaint->rule, names) : NULL};
    if (!complaint->build_file)
        return site;
    const char *external = strstr(complaint->build_file, "/external/");
    if (external && (site.repository || strstr(complaint->build_file, "/_bazel_"))) {
        site.output_base = keep(names, complaint->build_file, (size_t)(external - complaint->build_file));
        site.repository = repository_of(external + 1, names);
        return site;
    }
    /* A workspace in one of these would claim every install on the machine. */
    const char *root = site.repository ? NULL : repository_root(complaint, names);
    if (root && !g_strv_contains(LIST("/usr", "/usr/local", "/opt"), root))
        site.workspace = root;
    return site;
}

const char *site_within_bazel(const struct site *site, const char *path)
{
    EACH_STRING (mark, LIST("/execroot/", "/bazel-execroot/", "/bazel-working-directory/", "/bazel-source-roots/")) {
        const char *root = strstr(path, mark);
        if (root)
            return skip_components(root + 1, 2);
    }
    const char *rest = site->output_base ? path_below(path, site->output_base) : NULL;
    if (rest)
        return rest;
    const char *user_root = strstr(path, "/_bazel_");
    const char *external = user_root ? strstr(user_root, "/external/") : NULL;
    return external ? external + 1 : NULL;
}
