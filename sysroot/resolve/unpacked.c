/* A package may be any piece of a toolkit, so an install is known here by any file that its recipe names. */
#include "resolve/steps.h"
#include "root/package_file.h"

static bool has_files_of(Root *root, const Recipe *recipe, const char *directory)
{
    EACH (const char, marker, recipe->markers)
        if (root_has_match(root, directory, marker))
            return true;
    EACH (const char, name, recipe->names) {
        const char *library = path_below(name, "lib");
        g_autofree char *pattern =
            g_strconcat("{,targets/*/}", library ? "{lib,lib64,lib/*-linux-gnu}/" : "", library ? library : name, NULL);
        bool tells = library || recipe->toolkit; /* RCCL has a header of NCCL's name */
        if (tells && root_has_match(root, directory, pattern))
            return true;
    }
    return false;
}

/* A toolkit brings the components that are inside it. Gives the count of those that were added, or -1. */
static int32_t add_what_it_holds(Plan *plan, const char *directory, struct error *err)
{
    g_autoptr(GPtrArray) found = strings_new();
    EACH (const Recipe, recipe, plan->recipes) {
        bool is_wanted = recipe->inside ? !strings_contain(found, recipe->inside) : recipe->toolkit != NULL;
        if (!is_wanted || !has_files_of(plan->root, recipe, directory))
            continue;
        strings_add(found, recipe->name);
        const struct component *component = plan_add_component(plan, recipe->name, recipe);
        if (!installs_add_given(component->installs, plan->root, recipe, directory, err))
            return -1;
    }
    return (int32_t)found->len;
}

static bool add_tarball(Plan *plan, const char *directory, struct error *err)
{
    g_autoptr(GPtrArray) top = root_glob(plan->root, directory, "*");
    int32_t count = add_what_it_holds(plan, directory, err);
    if (count == 0 && top->len == 1)
        count = add_what_it_holds(plan, top->pdata[0], err);
    if (count == 0)
        return fail(err, NULL, "the package %s holds no part of a toolkit that gpuroot knows",
                    strchr(path_name(directory), '-') + 1)
            || hint(err, "leave it out; or unpack it, and name the directory with --add");
    return count > 0;
}

bool unpacked_add_installs(Plan *plan, const char *directory, struct error *err)
{
    guint before = plan->components->len;
    g_autoptr(GPtrArray) patterns = strings_of(LIST(CONDA_PLACE, WHEELS_PLACE "/{nvidia/*,_rocm_sdk_*}"));
    EACH (const Recipe, recipe, plan->recipes)
        EACH (const char, prefix, recipe->prefixes)
            if (*prefix == '/')
                strings_add_once(patterns, prefix + 1);
    EACH (const char, pattern, patterns) {
        g_autoptr(GPtrArray) candidates = root_glob(plan->root, directory, pattern);
        EACH (const char, candidate, candidates)
            if (add_what_it_holds(plan, candidate, err) < 0)
                return false;
    }
    g_autoptr(GPtrArray) tarballs = root_glob(plan->root, directory, TARBALLS_PLACE "/[0-9]*-*");
    EACH (const char, tarball, tarballs)
        if (!add_tarball(plan, tarball, err))
            return false;
    return plan->components->len > before
        || fail(err, NULL, "the packages hold no part of a toolkit that gpuroot knows")
        || hint(err, "give the packages of CUDA, ROCm or their libraries");
}
