/* A driver must match the running kernel, so it is never packed and always passed in. */
#include "base/loader.h"
#include "sandbox/view.h"

/* Under WSL 2 the driver's libraries are shims, which load Windows' own from this path. */
#define WSL_DRIVER_STORE "/usr/lib/wsl/drivers"

static void add_matches(GPtrArray *paths, const char *directory, const GPtrArray *patterns, GHashTable *listed)
{
    char *real = path_real(directory);
    g_autoptr(GDir) listing = real && g_hash_table_add(listed, real) ? g_dir_open(directory, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (patterns_match(patterns, name))
            g_ptr_array_add(paths, path_join(directory, name));
}

/* In the order in which this machine's loader would try them, then from where containers, NixOS, WSL and Jetson keep
 * drivers. */
static GPtrArray *driver_candidates(const struct toolkit *toolkit)
{
    GPtrArray *paths = strings_new();
    g_autoptr(GHashTable) listed = string_set_new();
    const char *variable = g_getenv("LD_LIBRARY_PATH");
    g_auto(GStrv) given = g_strsplit_set(variable ? variable : "", ":;", -1);
    EACH_STRING (directory, given)
        add_matches(paths, directory, toolkit->driver_loaded, listed);
    g_ptr_array_extend_and_steal(paths, loader_cached(toolkit->driver_loaded));

    AUTO_CONFINEMENT struct confinement machine = {.top = ""};
    g_autoptr(GPtrArray) others = strings_of(platform_here()->library_directories);
    g_ptr_array_extend_and_steal(others, loader_configured_directories(&machine));
    strings_add_all(others, strings_vector(toolkit->driver_directories));
    EACH (const char, directory, others)
        add_matches(paths, directory, toolkit->driver_loaded, listed);
    return paths;
}

static bool expose_library(GPtrArray *view, const char *path, const char *links, struct error *err)
{
    g_autofree char *real = path_real(path);
    if (!real || strstr(real, "/stubs/"))
        return true;
    g_autoptr(Binary) binary = binary_read(real);
    g_autofree char *link = path_join(links, path_name(path));
    if (!binary_is_for(binary, platform_here()) || is_file(link))
        return true;
    g_autofree char *target = path_join(DRIVER_TARGET, path_name(path));
    view_expose(view, real, target, ACCESS_READ);
    return symlink(real, link) == 0 || fail_errno(err, link, "cannot create %s", link);
}

static bool expose_driver(GPtrArray *view, const struct toolkit *toolkit, const char *links, struct error *err)
{
    if (toolkit->driver_loaded->len == 0)
        return true;
    g_autoptr(GPtrArray) candidates = driver_candidates(toolkit);
    EACH (const char, path, candidates)
        if (!expose_library(view, path, links, err))
            return false;
    if (is_directory(WSL_DRIVER_STORE))
        view_expose(view, WSL_DRIVER_STORE, WSL_DRIVER_STORE, ACCESS_READ);
    return true;
}

void gpu_expose_device(GPtrArray *view, const char *device)
{
    view_expose(view, device, device, ACCESS_DEVICE);
    if (!view_has(view, "/sys") && is_directory("/sys")) /* drivers read the topology there */
        view_expose(view, "/sys", "/sys", ACCESS_READ);
}

static void expose_devices(GPtrArray *view, const struct toolkit *toolkit)
{
    EACH (const char, pattern, toolkit->devices) {
        g_autoptr(GPtrArray) devices = path_glob(NULL, pattern);
        EACH (const char, device, devices)
            gpu_expose_device(view, device);
    }
}

bool gpu_expose(GPtrArray *view, const Manifest *manifest, const char *links, struct error *err)
{
    EACH (const struct description, component, manifest->installed) {
        if (!component->toolkit)
            continue;
        if (!expose_driver(view, component->toolkit, links, err))
            return false;
        expose_devices(view, component->toolkit);
    }
    return true;
}
