#include "manifest/manifest.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/path.h"
#include "base/places.h"
#include "base/text.h"

static bool damaged(struct error *err, const char *origin, const char *subject, const char *problem)
{
    return fault(err, origin, "the manifest of %s is not valid: %.200s %s", origin, subject, problem);
}

/* Parsed JSON costs memory for each value, and a few bytes can spell one. */
static bool has_too_many_values(const char *data, size_t size)
{
    uint64_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += data[i] == ',' || data[i] == '[' || data[i] == '{';
    return count > 9 * (uint64_t)MAX_FILES;
}

static bool add_directories(Manifest *manifest, const char *path, bool itself, const char *origin, struct error *err)
{
    const char *objection = path_objection(path);
    if (objection)
        return damaged(err, origin, path, objection);
    g_autofree char *directory = itself ? g_strdup(path) : path_parent(path);
    while (*directory && g_hash_table_add(manifest->directories, g_strdup(directory))) {
        char *slash = strrchr(directory, '/');
        *(slash ? slash : directory) = '\0';
    }
    return g_hash_table_size(manifest->directories) <= MAX_FILES
        || damaged(err, origin, "it", "has more directories than the limit");
}

static bool parse_file(Manifest *manifest, json_t *item, const char *origin, struct error *err)
{
    const char *path, *component, *sha256, *part = CORE_PART;
    json_int_t size, time = 0;
    int executable;
    json_error_t why;
    if (json_unpack_ex(item, &why, 0, "{s:s, s:s, s:s, s:I, s:b, s?I, s?s}", "path", &path, "component", &component,
                       "sha256", &sha256, "size", &size, "executable", &executable, "mtime", &time, "part", &part))
        return damaged(err, origin, "an entry of \"files\":", why.text);

    struct file *file = &manifest->files[manifest->count];
    if (!digest_parse(sha256, &file->digest))
        return damaged(err, origin, path, "has no valid SHA-256");
    if (size < 0 || (uint64_t)size > 4 * MAX_TREE_BYTES - manifest->total_size)
        return damaged(err, origin, path, "has a size that is negative or passes the limit for a tree");
    if (time < 0 || time > INT32_MAX)
        return damaged(err, origin, path, "has a time that is out of range");
    if (same(path, MANIFEST_NAME) || (manifest->count && strcmp(file[-1].path, path) >= 0))
        return damaged(err, origin, path, "is repeated or out of order");
    file->path = g_string_chunk_insert(manifest->strings, path);
    file->component = g_string_chunk_insert_const(manifest->strings, component);
    file->part = g_string_chunk_insert_const(manifest->strings, part);
    file->size = (uint64_t)size;
    file->executable = executable;
    file->time = (uint32_t)time;
    manifest->total_size += file->size;
    manifest->count++;
    return add_directories(manifest, path, false, origin, err);
}

static bool parse_tree(Manifest *manifest, const char *origin, struct error *err)
{
    json_t *files = json_object_get(manifest->document, "files");
    if (!json_is_array(files) || json_array_size(files) > MAX_FILES)
        return damaged(err, origin, "\"files\"", "is missing or passes the limit of 500000");
    manifest->files = g_new(struct file, json_array_size(files) + 1);
    for (size_t i = 0; i < json_array_size(files); i++)
        if (!parse_file(manifest, json_array_get(files, i), origin, err))
            return false;
    json_object_del(manifest->document, "files");

    EACH (const char, directory, manifest->empty)
        if (!add_directories(manifest, directory, true, origin, err))
            return false;
    for (size_t i = 0; i <= manifest->count; i++) {
        const char *path = i < manifest->count ? manifest->files[i].path : MANIFEST_NAME;
        if (g_hash_table_contains(manifest->directories, path))
            return damaged(err, origin, path, "is both a file and a directory");
    }
    return true;
}

static bool check_paths(const json_t *object, const char *key, const char *origin, struct error *err)
{
    g_autoptr(GPtrArray) paths = strings_of_json(json_object_get(object, key));
    const char *single = json_get_text(object, key);
    if (single && *single)
        strings_add(paths, single);
    EACH (const char, path, paths)
        if (path_objection(path))
            return damaged(err, origin, path, path_objection(path));
    return true;
}

/* Names and versions go on into file names, and paths into other programs' search paths. */
static bool check_description(const Manifest *manifest, const char *origin, struct error *err)
{
    json_t *components = manifest_components(manifest);
    if (!json_is_array(components) || json_array_size(components) > 1000)
        return damaged(err, origin, "\"components\"", "is missing or too long");
    for (size_t i = 0; i < json_array_size(components); i++) {
        json_t *component = json_array_get(components, i);
        if (!text_matches(json_get_text(component, "name"), "\\A\\w[\\w.-]*\\z")
            || !text_matches(json_get_text(component, "version"), "\\A[\\w.+-]*\\z"))
            return damaged(err, origin, "a component", "lacks a plain name or version");
        EACH_STRING (key,
                     LIST("directory", "licenses", "include_directories", "library_directories", "system_libraries"))
            if (!check_paths(component, key, origin, err))
                return false;
    }
    return check_paths(manifest->document, "library_path", origin, err);
}

static bool read_installed(Manifest *manifest, const char *origin, struct error *err)
{
    AUTO_ERROR struct error why = {0};
    const struct reader reader = {"a component", "", false, manifest->owned, &why};
    manifest->installed = descriptions_read(&reader, manifest->document);
    return !why.message || damaged(err, origin, "in", why.message);
}

Manifest *manifest_parse(GBytes *bytes, const char *origin, struct error *err)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size > MAX_MANIFEST_BYTES || has_too_many_values(data, size))
        return null_after(damaged(err, origin, "it", "passes the limit of 128 MiB or of 500000 files"));
    json_error_t why;
    json_auto_t *document = json_loadb(size ? data : "", size, JSON_REJECT_DUPLICATES, &why);
    if (!document)
        return null_after(damaged(err, origin, "JSON:", why.text));

    json_int_t format = json_integer_value(json_object_get(document, "format"));
    if (format > MANIFEST_FORMAT)
        return null_after(fail(err, origin, "%s has format %lld, and this gpuroot reads up to format %d", origin,
                               format, MANIFEST_FORMAT)
                          || hint(err, "use a newer gpuroot"));
    if (format < 1)
        return null_after(damaged(err, origin, "\"format\"", "is missing"));

    g_autoptr(Manifest) manifest = g_new0(Manifest, 1);
    manifest->bytes = g_bytes_ref(bytes);
    manifest->id = digest_of_bytes(bytes);
    manifest->document = json_incref(document);
    manifest->empty = strings_of_json(json_object_get(document, "directories"));
    manifest->directories = string_set_new();
    manifest->strings = g_string_chunk_new(64 * KIB);
    manifest->owned = reader_owned_new();
    bool valid = parse_tree(manifest, origin, err) && check_description(manifest, origin, err)
        && read_installed(manifest, origin, err);
    return valid ? g_steal_pointer(&manifest) : NULL;
}

Manifest *manifest_read(const char *root, struct error *err)
{
    g_autofree char *path = path_join(root, MANIFEST_NAME);
    if (!is_file(path) && access(root, X_OK) == 0)
        return null_after(fail(err, path, "%s is not a gpuroot tree: it has no " MANIFEST_NAME, root)
                          || hint(err, "name an archive, a directory that one was unpacked into, or an ID"));
    g_autoptr(GBytes) bytes = file_read(path, MAX_MANIFEST_BYTES, err);
    return bytes ? manifest_parse(bytes, root, err) : NULL;
}

void manifest_free(Manifest *manifest)
{
    g_bytes_unref(manifest->bytes);
    json_decref(manifest->document);
    g_free(manifest->files);
    g_ptr_array_unref(manifest->empty);
    g_hash_table_unref(manifest->directories);
    g_ptr_array_unref(manifest->owned);
    g_string_chunk_free(manifest->strings);
    g_free(manifest);
}

static int compare_with_file(const void *path, const void *file)
{
    return strcmp(path, ((const struct file *)file)->path);
}

const struct file *manifest_find(const Manifest *manifest, const char *path)
{
    return bsearch(path, manifest->files, manifest->count, sizeof(struct file), compare_with_file);
}

json_t *manifest_components(const Manifest *manifest)
{
    return json_object_get(manifest->document, "components");
}

json_t *manifest_component(const Manifest *manifest, const char *name)
{
    json_t *components = manifest_components(manifest);
    for (size_t i = 0; i < json_array_size(components); i++)
        if (same(json_get_text(json_array_get(components, i), "name"), name))
            return json_array_get(components, i);
    return NULL;
}

bool manifest_check_platform(const Manifest *manifest, const char *subject, struct error *err)
{
    const char *platform = json_get_text(manifest->document, "platform");
    return same(platform, platform_here()->name)
        || fail(err, subject, "%s is for %s, and this machine is %s", subject, platform ? platform : "?",
                platform_here()->name)
        || hint(err, "use it on a machine of its own kind");
}

const struct platform *manifest_cross_target(const Manifest *manifest)
{
    return platform_named(json_get_text(manifest->document, "target"));
}

bool manifest_is_closed(const Manifest *manifest)
{
    return json_is_true(json_object_get(manifest->document, "closed"));
}

char *manifest_title(const Manifest *manifest)
{
    g_autoptr(GPtrArray) words = strings_new();
    EACH (const struct description, component, manifest->installed)
        strings_addf(words, "%s%s%s", component->name, *component->version ? " " : "", component->version);
    const json_t *host = manifest_component(manifest, "host");
    const char *compiler = json_get_text(json_object_get(manifest->document, "toolchain"), "compiler");
    if (host && compiler)
        strings_addf(words, "host %s %s", compiler, json_get_text(host, "version"));
    else
        strings_add(words, "no host toolchain (not closed)");
    if (manifest_cross_target(manifest))
        strings_addf(words, "for %s", manifest_cross_target(manifest)->name);
    return strings_join(words, "  ");
}

char *manifest_stem(const Manifest *manifest)
{
    const struct description *first = manifest->installed->len ? manifest->installed->pdata[0] : NULL;
    const char *name = first ? first->name : "sysroot";
    const char *version = first && *first->version ? first->version : "0";
    return g_strdup_printf("%s-%s-%.12s", name, version, digest_hex(&manifest->id).text);
}

guint file_content_hash(const void *file)
{
    return digest_hash(&((const struct file *)file)->digest);
}

gboolean file_content_equal(const void *a, const void *b)
{
    const struct file *first = a, *second = b;
    return digest_equal(&first->digest, &second->digest) && first->executable == second->executable
        && first->size == second->size && first->time == second->time;
}

uint64_t manifest_stored_size(const Manifest *manifest, const char *component)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(file_content_hash, file_content_equal);
    uint64_t size = 0;
    for (struct file *file = manifest->files; file < manifest->files + manifest->count; file++)
        if (g_hash_table_add(seen, file) && (!component || same(file->component, component)))
            size += file->size;
    return size;
}
