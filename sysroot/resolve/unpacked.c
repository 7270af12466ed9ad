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

static gboolean lies_below(void *file, G_GNUC_UNUSED void *package, void *directory)
{
    return path_below(file, directory) != NULL;
}

/* An image may have other toolkits, of which the packages are no part. */
static bool was_written_in(const Plan *plan, const Origin *origin, const char *directory)
{
    g_autofree char *real = root_real(plan->root, directory);
    g_autofree char *file = real ? root_file(plan->root, real) : NULL;
    return file && g_hash_table_find(origin->by_packages, lies_below, file);
}

bool unpacked_add_installs(Plan *plan, const Origin *origin, struct error *err)
{
    const char *directory = origin->packages;
    guint before = plan->components->len;
    g_autoptr(GPtrArray) patterns = strings_of(LIST(CONDA_PLACE, WHEELS_PLACE "/{nvidia/*,_rocm_sdk_*}"));
    EACH (const Recipe, recipe, plan->recipes)
        EACH (const char, prefix, recipe->prefixes)
            if (*prefix == '/')
                strings_add_once(patterns, prefix + 1);
    EACH (const char, pattern, patterns) {
        g_autoptr(GPtrArray) candidates = root_glob(plan->root, directory, pattern);
        EACH (const char, candidate, candidates) {
            if (origin->over_an_image && !was_written_in(plan, origin, candidate))
                continue;
            if (add_what_it_holds(plan, candidate, err) < 0)
                return false;
        }
    }
    g_autoptr(GPtrArray) tarballs = root_glob(plan->root, directory, TARBALLS_PLACE "/[0-9]*-*");
    EACH (const char, tarball, tarballs)
        if (!add_tarball(plan, tarball, err))
            return false;
    return plan->components->len > before || origin->over_an_image
        || fail(err, NULL, "the packages hold no part of a toolkit that gpuroot knows")
        || hint(err, "give the packages of CUDA, ROCm or their libraries");
}

void resolve_warn_of_unused_packages(Plan *plan, const Origin *origin)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries) {
        g_autoptr(GPtrArray) sources = entry->real ? entry_origins(entry) : strings_new();
        EACH (const char, real, sources) {
            g_autofree char *file = root_file(plan->root, real);
            g_hash_table_add(used, g_hash_table_lookup(origin->by_packages, file));
        }
    }
    g_autoptr(GPtrArray) unused = strings_new();
    EACH (const char, package, origin->package_files)
        if (!g_hash_table_contains(used, package))
            strings_add(unused, path_name(package));
    g_autofree char *names = strings_summary(unused, 10);
    if (unused->len)
        plan_warn(plan,
                  "no file of these packages is in the tree: %s. For a library that gpuroot does not know, unpack it "
                  "and use --add",
                  names);
}
