#include "emit/generated.h"
#include "pipeline/place.h"
#include "resolve/resolve.h"
#include "sandbox/view.h"

static bool link_the_rest(const char *root, const char *whole, struct error *err)
{
    g_autoptr(GPtrArray) names = directory_list(root, err);
    if (!names)
        return false;
    EACH (const char, name, names) {
        g_autofree char *target = path_join(root, name);
        g_autofree char *link = path_join(whole, name);
        if (symlink(target, link) != 0 && errno != EEXIST)
            return fail_errno(err, link, "cannot create %s", link);
    }
    return true;
}

Plan *borrow_host(const char *root, const Manifest *manifest, const char *cxx, const char *whole, struct error *err)
{
    g_autoptr(GPtrArray) libraries = path_glob(root, SYSTEM_LIBRARY_DIRECTORY "/*");
    g_autoptr(Plan) plan = resolve_host(cxx, libraries, err);
    if (!plan)
        return NULL;
    g_autoptr(GPtrArray) library_path = strings_of_json(json_object_get(manifest->document, "library_path"));
    strings_add_once(library_path, SYSTEM_LIBRARY_DIRECTORY);
    emit_host_wrappers(plan, library_path);

    /* The tree's own wrappers must stand beside the host's to find them. */
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        g_autofree char *source = path_below(file->path, "gpuroot") ? path_join(root, file->path) : NULL;
        if (source
            && !plan_add_source(plan, plan_component(plan, GENERATED_OWNER), file->path, source, "the tree's", err))
            return NULL;
    }
    struct placed placed = {0};
    return tree_place(plan, whole, false, &placed, err) && link_the_rest(root, whole, err) ? g_steal_pointer(&plan)
                                                                                           : NULL;
}
