/* A driver must match the running kernel, so it is never packed and always passed in. */
#include "base/machine.h"
#include "sandbox/view.h"

/* In the order in which this machine's loader would search them, then where containers and NixOS keep drivers. */
static GPtrArray *driver_directories(const Recipe *recipe)
{
    GPtrArray *directories = strings_new();
    const char *variable = g_getenv("LD_LIBRARY_PATH");
    g_auto(GStrv) given = g_strsplit(variable ? variable : "", ":", -1);
    EACH_STRING (directory, given)
        if (*directory)
            g_ptr_array_add(directories, path_absolute(directory));
    g_ptr_array_extend_and_steal(directories, machine_configured_directories());
    strings_add_all(directories, MACHINE_LIBRARY_DIRECTORIES);
    g_ptr_array_extend_and_steal(directories, recipe_patterns(recipe->toolkit, "driver_directories"));
    return directories;
}

static bool expose_library(GPtrArray *view, const char *path, const char *links, struct error *err)
{
    g_autofree char *real = path_real(path);
    g_autoptr(Binary) binary = real && !strstr(real, "/stubs/") ? binary_read(real) : NULL;
    g_autofree char *link = path_join(links, path_name(path));
    if (!binary || !binary->native || is_file(link))
        return true;
    g_autofree char *target = path_join(DRIVER_TARGET, path_name(path));
    view_expose(view, real, target, ACCESS_READ);
    return symlink(real, link) == 0 || fail_errno(err, link, "cannot create %s", link);
}

static bool expose_toolkit(GPtrArray *view, const Recipe *recipe, const char *links, struct error *err)
{
    g_autoptr(GPtrArray) directories = driver_directories(recipe);
    g_autoptr(GPtrArray) libraries = recipe_patterns(recipe->toolkit, "driver_loaded");
    EACH (const char, directory, directories) {
        g_autoptr(GDir) listing = libraries->len ? g_dir_open(directory, 0, NULL) : NULL;
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = patterns_match(libraries, name) ? path_join(directory, name) : NULL;
            if (path && !expose_library(view, path, links, err))
                return false;
        }
    }

    g_autoptr(GPtrArray) patterns = recipe_patterns(recipe->toolkit, "devices");
    guint before = view->len;
    EACH (const char, pattern, patterns) {
        g_autoptr(GPtrArray) devices = path_glob(NULL, pattern);
        EACH (const char, device, devices)
            view_expose(view, device, device, ACCESS_DEVICE);
    }
    if (view->len > before && is_directory("/sys")) /* both drivers read the topology there */
        view_expose(view, "/sys", "/sys", ACCESS_READ);
    return true;
}

bool gpu_expose(GPtrArray *view, const Manifest *manifest, const char *links, struct error *err)
{
    g_autoptr(GPtrArray) recipes = recipes_built_in();
    EACH (const Recipe, recipe, recipes)
        if (recipe->toolkit && manifest_component(manifest, recipe->name) && !expose_toolkit(view, recipe, links, err))
            return false;
    return true;
}
