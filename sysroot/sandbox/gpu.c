/* A driver must match the running kernel, so it is never packed and always passed in. */
#include "base/loader.h"
#include "sandbox/view.h"

/* In the order in which this machine's loader would search them, then where containers and NixOS keep drivers. */
static GPtrArray *driver_directories(const struct toolkit *toolkit)
{
    AUTO_CONFINEMENT struct confinement machine = {.top = ""};
    GPtrArray *directories = strings_new();
    const char *variable = g_getenv("LD_LIBRARY_PATH");
    g_auto(GStrv) given = g_strsplit(variable ? variable : "", ":", -1);
    EACH_STRING (directory, given)
        if (*directory)
            g_ptr_array_add(directories, path_absolute(directory));
    g_ptr_array_extend_and_steal(directories, loader_configured_directories(&machine));
    strings_add_all(directories, platform_here()->library_directories);
    strings_add_all(directories, strings_vector(toolkit->driver_directories));
    return directories;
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
    g_autoptr(GPtrArray) directories = driver_directories(toolkit);
    EACH (const char, directory, directories) {
        g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            if (!patterns_match(toolkit->driver_loaded, name))
                continue;
            g_autofree char *path = path_join(directory, name);
            if (!expose_library(view, path, links, err))
                return false;
        }
    }
    return true;
}

static void expose_devices(GPtrArray *view, const struct toolkit *toolkit)
{
    guint before = view->len;
    EACH (const char, pattern, toolkit->devices) {
        g_autoptr(GPtrArray) devices = path_glob(NULL, pattern);
        EACH (const char, device, devices)
            view_expose(view, device, device, ACCESS_DEVICE);
    }
    if (view->len > before && is_directory("/sys")) /* both drivers read the topology there */
        view_expose(view, "/sys", "/sys", ACCESS_READ);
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
