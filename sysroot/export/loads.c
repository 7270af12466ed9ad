#include "export/loads.h"

#include "base/files.h"
#include "base/path.h"
#include "base/work.h"

struct search {
    const struct bundle *bundle;
    Loads *loads;
    GPtrArray *library_path; /* the tree's */
    GPtrArray *queue;        /* paths of the tree's libraries that were taken */
};

static void input_free(void *data)
{
    binary_free(((struct input *)data)->binary);
    g_free(data);
}

void loads_free(Loads *loads)
{
    GPtrArray *lists[] = {loads->inputs, loads->directories, loads->with_rpath, loads->drivers,
                          loads->from_the_machine};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(loads->files);
    g_free(loads->glibc);
    g_free(loads);
}

static const struct input *find_input(const Loads *loads, const char *name, bool program)
{
    EACH (const struct input, input, loads->inputs)
        if (same(input->name, name) && input->binary->program == program)
            return input;
    return NULL;
}

static bool add_input(Loads *loads, const char *path, struct error *err)
{
    struct stat status;
    AUTO_CLOSE int fd = file_open(path, &status, err);
    if (fd < 0)
        return false;
    g_autoptr(Binary) binary = binary_read_from(fd);
    if (!binary)
        return fail(err, path, "%s is not an ELF program", path)
            || hint(err, "name the compiled program, not a script that starts it");
    if (!binary_is_for(binary, platform_here()))
        return fail(err, path, "%s is not built for %s", path, platform_here()->cpu);
    if (!binary->program && !strstr(path_name(path), ".so"))
        return fail(err, path, "%s is neither a program nor a shared library", path) || hint(err, "link it first");

    const char *name = !binary->program && binary->soname ? path_name(binary->soname) : path_name(path);
    const struct input *twin = find_input(loads, name, binary->program);
    if (twin)
        return fail(err, path, "%s and %s would have one name in the bundle", twin->path, path);
    const struct input input = {path, name, g_steal_pointer(&binary)};
    g_ptr_array_add(loads->inputs, g_memdup2(&input, sizeof input));
    return true;
}

static void need_driver(const struct search *search, const struct description *component)
{
    g_autofree char *major = g_strndup(component->version, strcspn(component->version, "."));
    const char *driver = variables_get(component->toolkit->drivers, major);
    if (!driver)
        driver = variables_get(component->toolkit->drivers, "any");
    if (driver)
        strings_add_once(search->loads->drivers, driver);
}

/* Says whether `name` is a GPU driver's library, and if so notes the need. */
static bool note_driver(const struct search *search, const char *name)
{
    EACH (const struct description, component, search->bundle->manifest->installed) {
        if (!component->toolkit || !patterns_match(component->toolkit->driver_libraries, name))
            continue;
        need_driver(search, component);
        return true;
    }
    return false;
}

/* Under every name that it has in its directory, since a library may be opened by any of them. */
static void take_library(const struct search *search, const struct file *library)
{
    if (g_hash_table_contains(search->loads->files, library->path))
        return;
    strings_add(search->queue, library->path);
    const Manifest *manifest = search->bundle->manifest;
    g_autofree char *directory = path_parent(library->path);
    strings_add_once(search->loads->directories, directory);
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        const char *name = path_below(file->path, directory);
        if (name && !strchr(name, '/') && file_content_equal(file, library))
            g_hash_table_add(search->loads->files, g_strdup(file->path));
    }
}

static const struct file *find_in(const struct search *search, const GPtrArray *directories, const char *name)
{
    EACH (const char, directory, directories) {
        g_autofree char *path = path_join(directory, name);
        const struct file *file = manifest_find(search->bundle->manifest, path);
        if (file)
            return file;
    }
    return NULL;
}

/* The tree's library path, and then what the binary at `place` in the tree (or NULL) names from its own directory. */
static GPtrArray *directories_for(const struct search *search, const Binary *binary, const char *place)
{
    GPtrArray *directories = strings_of(strings_vector(search->library_path));
    if (!place)
        return directories;
    g_autofree char *parent = path_parent(place);
    g_autofree char *origin = g_strconcat("/", parent, NULL);
    g_autoptr(GPtrArray) own = binary_search_path(binary, origin);
    EACH (const char, directory, own)
        strings_add(directories, directory + 1);
    return directories;
}

static bool satisfy(const struct search *search, const GPtrArray *directories, const char *user, const char *name,
                    struct error *err)
{
    if (is_glibc_library(platform_here(), name) || note_driver(search, name) || find_input(search->loads, name, false))
        return true;
    const struct file *library = strchr(name, '/') ? NULL : find_in(search, directories, name);
    if (library) {
        take_library(search, library);
        return true;
    }
    if (is_compiler_library(name) && !manifest_is_closed(search->bundle->manifest)) {
        strings_add_once(search->loads->from_the_machine, name);
        return true;
    }
    EACH (const struct description, component, search->bundle->manifest->installed)
        if (strings_contain(component->link_only, name))
            return fail(err, user, "%s needs %s, of which the tree has only the interface", user, name)
                || hint(err, "bundle from an archive that was built without --link-only");
    return fail(err, user, "%s needs %s, which the tree does not have", user, name)
        || hint(err, "name your own libraries after the program; build the archive with any other, by --only or --add");
}

/* `file` is the binary on the disk, and `place` its path in the tree or NULL. */
static bool follow(const struct search *search, const Binary *binary, const char *file, const char *place,
                   struct error *err)
{
    Loads *loads = search->loads;
    if (binary->glibc && (!loads->glibc || strverscmp(binary->glibc, loads->glibc) > 0)) {
        g_free(loads->glibc);
        loads->glibc = g_strdup(binary->glibc);
    }
    g_autoptr(GPtrArray) directories = directories_for(search, binary, place);
    EACH (const char, name, binary->needed)
        if (!satisfy(search, directories, place ? place : file, name, err))
            return false;

    g_autoptr(GPtrArray) named = binary_named_libraries(file);
    EACH (const char, name, named) {
        const struct file *library = note_driver(search, name) ? NULL : find_in(search, directories, name);
        if (library && !find_input(loads, name, false))
            take_library(search, library);
    }
    return work_may_continue(err);
}

static void take_opened(const struct search *search, const char *user, const char *pattern)
{
    const Manifest *manifest = search->bundle->manifest;
    g_autoptr(GPtrArray) patterns = strings_of(LIST(pattern));
    bool found = false;
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        const char *name = path_name(file->path);
        if (!patterns_match(patterns, name) || find_in(search, search->library_path, name) != file)
            continue;
        take_library(search, file);
        found = true;
    }
    if (!found)
        warnings_add(search->bundle->warnings, "%s may open %s, which the tree does not have", user, pattern);
}

static void take_data(const struct search *search, const struct description *component, const GPtrArray *places)
{
    const Manifest *manifest = search->bundle->manifest;
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        const char *place = path_below(file->path, component->directory);
        if (place && patterns_match(places, place))
            g_hash_table_add(search->loads->files, g_strdup(file->path));
    }
}

static void take_what_is_described(const struct search *search, const struct file *library)
{
    const char *name = path_name(library->path);
    EACH (const struct description, component, search->bundle->manifest->installed) {
        if (component->toolkit && path_below(library->path, component->directory))
            need_driver(search, component);
        EACH (const struct run_time, needs, component->run_time) {
            if (!patterns_match(needs->libraries, name))
                continue;
            EACH (const char, pattern, needs->opens)
                take_opened(search, name, pattern);
            take_data(search, component, needs->data);
        }
    }
}

static bool follow_library(const struct search *search, const char *place, struct error *err)
{
    g_autofree char *file = path_join(search->bundle->root, place);
    struct stat status;
    AUTO_CLOSE int fd = file_open(file, &status, err);
    if (fd < 0)
        return false;
    g_autoptr(Binary) binary = binary_read_from(fd);
    if (!binary) /* a linker script that a string happened to name */
        return true;
    if (binary->old_style_path)
        strings_add(search->loads->with_rpath, place);
    take_what_is_described(search, manifest_find(search->bundle->manifest, place));
    return follow(search, binary, file, place, err);
}

/* The tree's library that `path` is, or is a copy of; or NULL. */
static const struct file *find_same(const struct search *search, const char *path)
{
    AUTO_ERROR struct error ignored = {0};
    struct digest digest;
    const struct file *file = find_in(search, search->library_path, path_name(path));
    return file && digest_file(path, &digest, &ignored) && digest_equal(&digest, &file->digest) ? file : NULL;
}

Loads *loads_find(const struct bundle *bundle, struct error *err)
{
    g_autoptr(Loads) loads = g_new(Loads, 1);
    *loads = (Loads){g_ptr_array_new_with_free_func(input_free),
                     string_set_new(),
                     strings_new(),
                     strings_new(),
                     strings_new(),
                     strings_new(),
                     NULL};
    g_autoptr(GPtrArray) library_path = strings_of_json(json_object_get(bundle->manifest->document, "library_path"));
    g_autoptr(GPtrArray) queue = strings_new();
    const struct search search = {bundle, loads, library_path, queue};
    EACH (const char, path, bundle->inputs) {
        const struct file *library = find_same(&search, path);
        if (library)
            take_library(&search, library);
        else if (!add_input(loads, path, err))
            return NULL;
    }
    EACH (const struct input, input, loads->inputs)
        if (!follow(&search, input->binary, input->path, NULL, err))
            return NULL;
    EACH (const char, place, queue)
        if (!follow_library(&search, place, err))
            return NULL;
    return g_steal_pointer(&loads);
}
