#include "root/packages.h"

#include "base/json.h"
#include "base/text.h"

#define MOST_DATABASE_BYTES (256 * MIB)

static Package *package_new(const char *name, const char *version)
{
    const Package package = {g_strdup(name), g_strdup(version ? version : ""), strings_new(), strings_new(),
                             strings_new()};
    return g_memdup2(&package, sizeof package);
}

void package_free(Package *package)
{
    g_free(package->name);
    g_free(package->version);
    g_ptr_array_unref(package->files);
    g_ptr_array_unref(package->headers_from);
    g_ptr_array_unref(package->licenses);
    g_free(package);
}

/* conda keeps a package's licences in its cache, not in the environment. */
static Package *read_conda_record(Root *root, const char *prefix, const char *text)
{
    json_auto_t *record = text ? json_loads(text, 0, NULL) : NULL;
    const char *name = json_get_text(record, "name");
    if (!name)
        return NULL;
    Package *package = package_new(name, json_get_text(record, "version"));
    g_autoptr(GPtrArray) files = strings_of_json(json_object_get(record, "files"));
    EACH (const char, file, files)
        if (!path_objection(file))
            g_ptr_array_add(package->files, path_join(prefix, file));
    const char *cached = json_get_text(record, "extracted_package_dir");
    if (cached && *cached == '/')
        g_ptr_array_extend_and_steal(package->licenses, root_glob(root, cached, "info/licenses/{*,*/*}"));
    return package;
}

static Package *find_in_conda(Root *root, const char *prefix, const char *name)
{
    g_autofree char *pattern = g_strdup_printf("conda-meta/%s-*.json", name);
    g_autoptr(GPtrArray) records = root_glob(root, prefix, pattern);
    EACH (const char, record, records) {
        g_autofree char *text = root_peek(root, record, MOST_DATABASE_BYTES);
        g_autoptr(Package) package = read_conda_record(root, prefix, text);
        if (package && same(package->name, name))
            return g_steal_pointer(&package);
    }
    return NULL;
}

/* `top` is the directory that holds usr and var. */
static Package *read_dpkg_list(const char *top, const char *name, const char *version, const char *list)
{
    Package *package = package_new(name, version);
    g_auto(GStrv) lines = g_strsplit(list, "\n", -1);
    EACH_STRING (line, lines)
        if (*line == '/' && !path_objection(line + 1))
            g_ptr_array_add(package->files, path_join(top, line));
    g_ptr_array_add(package->licenses, g_build_filename(top, "usr/share/doc", name, "copyright", NULL));
    return package;
}

/* The paragraph of dpkg's status file that describes the package as installed for this CPU. */
static char *find_paragraph(Root *root, const char *top, const char *name)
{
    g_autofree char *path = path_join(top, "var/lib/dpkg/status");
    g_autofree char *status = root_peek(root, path, MOST_DATABASE_BYTES);
    g_autofree char *literal = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^(Package: %s\\n(?:.+\\n)*?Status: .* installed\\n(?:.+\\n)*?Architecture: (?:%s|all)\\n(?:.+\\n)*)", literal,
        root_platform(root)->architecture);
    return text_find(status, pattern);
}

static void add_development_dependencies(Package *package, const char *paragraph)
{
    g_autofree char *depends = text_find(paragraph, "^Depends: (.*)$");
    g_auto(GStrv) words = g_strsplit_set(depends ? depends : "", " ,|:", -1);
    EACH_STRING (word, words)
        if (g_str_has_suffix(word, "-dev"))
            strings_add_once(package->headers_from, word);
}

static Package *find_in_dpkg(Root *root, const char *top, const char *name)
{
    g_autofree char *paragraph = find_paragraph(root, top, name);
    g_autofree char *pattern =
        g_strdup_printf("var/lib/dpkg/info/%s{,:%s}.list", name, root_platform(root)->architecture);
    g_autoptr(GPtrArray) lists = root_glob(root, top, pattern);
    g_autofree char *list = paragraph && lists->len ? root_peek(root, lists->pdata[0], MOST_DATABASE_BYTES) : NULL;
    if (!list)
        return NULL;
    /* Without the epoch and Debian's own revision. */
    g_autofree char *version = text_find(paragraph, "^Version: (?:\\d+:)?(\\d+(?:\\.\\d+)*)");
    Package *package = read_dpkg_list(top, name, version, list);
    add_development_dependencies(package, paragraph);
    return package;
}

Package *package_find(Root *root, const char *prefix, const char *name)
{
    if (!text_matches(name, "\\A\\w[\\w.+-]*\\z"))
        return NULL;
    if (root_has_match(root, prefix, "conda-meta"))
        return find_in_conda(root, prefix, name);
    if (!same(path_name(prefix), "usr"))
        return NULL;
    g_autofree char *top = path_parent(prefix);
    return find_in_dpkg(root, top, name);
}

/* The nearest directory above `path` that has a database of packages, or NULL. */
static char *keeper_of(Root *root, const char *path)
{
    g_autofree char *directory = g_strdup(path);
    while (!same(directory, "/")) {
        char *parent = path_parent(directory);
        g_free(directory);
        directory = parent;
        if (root_has_match(root, directory, "{conda-meta,var/lib/dpkg/info}"))
            return g_steal_pointer(&directory);
    }
    return NULL;
}

/* Debian lists under /lib what really lies in /usr/lib. */
static bool lists_path(const Package *package, const char *keeper, const char *path)
{
    const char *inside = path_below(path, keeper);
    const char *merged = path_below(inside, "usr");
    g_autofree char *unmerged = path_join(keeper, merged ? merged : inside);
    return strings_contain(package->files, path) || strings_contain(package->files, unmerged);
}

static Package *read_record(Root *root, const char *keeper, const char *record, const char *text)
{
    if (g_str_has_suffix(record, ".json"))
        return read_conda_record(root, keeper, text);
    g_autofree char *name = text_find(path_name(record), "^(.+?)(?::\\w+)?\\.list$");
    return read_dpkg_list(keeper, name, NULL, text);
}

static bool mentions_any(const char *text, const GPtrArray *paths)
{
    EACH (const char, path, paths)
        if (strstr(text, path_name(path)))
            return true;
    return false;
}

static void add_owners(Root *root, const char *keeper, const GPtrArray *paths, GPtrArray *owners, GHashTable *owned)
{
    g_autoptr(GPtrArray) records = root_glob(root, keeper, "{conda-meta/*.json,var/lib/dpkg/info/*.list}");
    EACH (const char, record, records) {
        g_autofree char *text = root_peek(root, record, MOST_DATABASE_BYTES);
        if (!text || !mentions_any(text, paths))
            continue;
        g_autoptr(Package) package = read_record(root, keeper, record, text);
        bool owns_one = false;
        EACH (const char, path, paths) {
            if (!package || !lists_path(package, keeper, path))
                continue;
            g_hash_table_add(owned, g_strdup(path));
            owns_one = true;
        }
        if (owns_one)
            g_ptr_array_add(owners, g_steal_pointer(&package));
    }
}

GPtrArray *packages_owning(Root *root, const GPtrArray *paths, GHashTable *owned)
{
    g_autoptr(GHashTable) by_keeper =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    EACH (const char, path, paths) {
        g_autofree char *keeper = keeper_of(root, path);
        if (!keeper)
            continue;
        if (!g_hash_table_contains(by_keeper, keeper))
            g_hash_table_insert(by_keeper, g_strdup(keeper), strings_new());
        strings_add(g_hash_table_lookup(by_keeper, keeper), path);
    }
    GPtrArray *owners = g_ptr_array_new_with_free_func((GDestroyNotify)package_free);
    g_autoptr(GPtrArray) keepers = string_set_sorted(by_keeper);
    EACH (const char, keeper, keepers)
        add_owners(root, keeper, g_hash_table_lookup(by_keeper, keeper), owners, owned);
    return owners;
}
