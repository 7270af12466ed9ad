#include "emit/library_path.h"

#include "base/loader.h"
#include "base/path.h"
#include "base/places.h"

static bool has_library(struct confinement *machine, const char *const *directories, const char *name)
{
    g_autofree char *path = loader_find(machine, platform_here(), directories, name);
    return path != NULL;
}

static bool is_the_vendors(const struct description *component, const char *name)
{
    if (!component->toolkit && !component->inside)
        return false;
    return component->own_libraries->len == 0 || patterns_match(component->own_libraries, name);
}

/* The first library in `directory` that would be loaded in place of one of the machine's; or NULL. */
static const char *first_rival(struct confinement *machine, const Manifest *manifest, const char *directory)
{
    EACH (const struct description, component, manifest->installed) {
        if (!strings_contain(component->library_directories, directory))
            continue;
        for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
            const char *name = path_below(file->path, directory);
            if (!name || strchr(name, '/') || !strstr(name, ".so") || !same(file->component, component->name))
                continue;
            if (is_compiler_library(name) || is_glibc_library(platform_here(), name))
                return name;
            /* ld.so.conf may well name this vendor's other install. */
            if (!is_the_vendors(component, name) && has_library(machine, platform_here()->library_directories, name))
                return name;
        }
    }
    return NULL;
}

/* The system libraries that the components' own load, as far as the machine has none of that name. */
static void add_lacking(struct confinement *machine, const GPtrArray *searched, const Manifest *manifest,
                        GPtrArray *path, Warnings *warnings)
{
    EACH (const struct description, component, manifest->installed) {
        EACH (const char, library, component->system_libraries) {
            const char *name = path_name(library);
            if (has_library(machine, strings_vector(searched), name))
                continue;
            g_autofree char *directory = path_join(LONE_LIBRARY_DIRECTORY, name);
            if (g_hash_table_contains(manifest->directories, directory))
                strings_add_once(path, directory);
            else if (!component->described_when_packed)
                warnings_add(warnings,
                             "this machine has no %s, which %s may load; build the archive again, or use `gpuroot run`",
                             name, component->name);
        }
    }
}

GPtrArray *library_path_here(const Manifest *manifest, Warnings *warnings, struct error *err)
{
    AUTO_CONFINEMENT struct confinement inside = {.top = ""};
    g_autoptr(GPtrArray) searched = loader_configured_directories(&inside);
    strings_add_all(searched, platform_here()->library_directories);

    g_autoptr(GPtrArray) offered = strings_of_json(json_object_get(manifest->document, "library_path"));
    g_autoptr(GPtrArray) path = strings_new();
    EACH (const char, directory, offered) {
        if (same(directory, SYSTEM_LIBRARY_DIRECTORY))
            continue;
        const char *rival = first_rival(&inside, manifest, directory);
        if (!rival)
            strings_add(path, directory);
        else if (!manifest_find(manifest, LINK_FLAGS))
            warnings_add(warnings,
                         "%s is not on LD_LIBRARY_PATH, where the machine's programs would load its %s; link with "
                         "-rpath, or use `gpuroot run`",
                         directory, rival);
    }
    add_lacking(&inside, searched, manifest, path, warnings);

    error_move(err, &inside.trouble);
    return err->message ? NULL : g_steal_pointer(&path);
}
