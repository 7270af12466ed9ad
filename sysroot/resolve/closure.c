#include "base/machine.h"
#include "base/text.h"
#include "resolve/steps.h"
#include "root/walk.h"

struct closure {
    Plan *plan;
    GPtrArray *queue;   /* paths of the binaries still to look at */
    GPtrArray *glibc;   /* patterns of its libraries */
    GPtrArray *runtime; /* patterns of the C++ compiler's own */
    GPtrArray *system_directories;
};

bool is_driver_library(const Plan *plan, const char *name)
{
    EACH (const Recipe, recipe, plan->recipes) {
        g_autoptr(GPtrArray) patterns = recipe_patterns(recipe->toolkit, "driver_libraries");
        if (patterns_match(patterns, name))
            return true;
    }
    return false;
}

/* A GPU vendor's library comes from the installs that were given, never from what else the machine has. */
static const Recipe *vendor_of(const Plan *plan, const char *name)
{
    g_autofree char *place = path_join("lib", name);
    EACH (const Recipe, recipe, plan->recipes)
        if ((recipe->toolkit || recipe->inside) && patterns_match(recipe->names, place))
            return recipe;
    return NULL;
}

/* The binary's own search path, for a copy of it that lies in `origin`. */
static GPtrArray *search_path_from(const struct entry *entry, const char *origin)
{
    GPtrArray *directories = strings_new();
    EACH (const char, written, entry->binary->search_path) {
        g_autoptr(GString) directory = g_string_new(written);
        g_string_replace(directory, "${ORIGIN}", "$ORIGIN", 0);
        g_string_replace(directory, "$ORIGIN", origin, 0);
        if (directory->str[0] == '/')
            g_ptr_array_add(directories, g_canonicalize_filename(directory->str, "/"));
    }
    return directories;
}

static struct entry *find_on_library_path(const Plan *plan, const struct component *component, const char *name)
{
    EACH_STRING (directory, component->recipe ? strings_vector(component->recipe->library_directories) : NULL) {
        g_autofree char *place = path_join(directory, name);
        struct entry *found = plan_find_in(plan, component, place);
        if (found)
            return found;
    }
    return NULL;
}

struct entry *closure_provider(const Plan *plan, const struct entry *entry, const char *name)
{
    const Recipe *recipe = entry->component->recipe;
    g_autofree char *parent = path_parent(entry->path);
    g_autofree char *origin = g_strconcat("/", parent, NULL);
    g_autoptr(GPtrArray) directories = search_path_from(entry, origin);
    EACH (const char, directory, directories) {
        g_autofree char *path = path_join(directory + 1, name);
        struct entry *found = recipe ? plan_find(plan, path) : NULL;
        if (found)
            return found;
    }
    struct entry *found = find_on_library_path(plan, entry->component, name);
    /* A toolkit or the host must not come to depend on what a user added. */
    if (found || !((recipe && !recipe->built_in) || vendor_of(plan, name)))
        return found;
    EACH (const struct component, component, plan->components)
        if ((found = find_on_library_path(plan, component, name)))
            break;
    return found;
}

/* Where the loader would find the library for the binary as it is installed. */
static char *find_source(const struct closure *closure, const struct entry *entry, const char *name)
{
    g_autofree char *origin = path_parent(entry->real);
    g_autoptr(GPtrArray) directories = search_path_from(entry, origin);
    EACH (const struct install, install, entry->component->installs)
        EACH_STRING (place, LIST("lib", "lib64"))
            g_ptr_array_add(directories, path_join(install->root, place));
    if (!entry->component->recipe)
        strings_add(directories, origin);
    strings_add_all(directories, strings_vector(closure->system_directories));
    return machine_find_library(strings_vector(directories), name);
}

static bool is_in_system_directory(const char *source)
{
    g_autofree char *directory = path_parent(source);
    g_autofree char *real = path_real(directory);
    return real && is_system_directory(real);
}

bool closure_add_system_library(Plan *plan, const char *name, const char *source, const char *reason, struct error *err)
{
    g_autofree char *path = path_join(SYSTEM_LIBRARY_DIRECTORY, name);
    const struct entry *old = plan_find(plan, path);
    if (old) {
        /* Two builds of one library, conda's and the host's: the later release serves the users of both. */
        g_autofree char *real = path_real(source);
        g_autoptr(Binary) binary = same(real, old->real) ? NULL : binary_read(source);
        if (!binary || !old->binary || binary->symbol_versions <= old->binary->symbol_versions)
            return true;
        plan_remove(plan, old);
    }
    return plan_add_source(plan, plan_add_component(plan, "system", NULL), path, source, reason, err);
}

/* The file that has the same name but for its version, among those on the library path. */
static const struct entry *find_other_major(const Plan *plan, const char *name)
{
    g_autofree char *plain = text_find(name, "^(.+\\.so)\\.");
    const struct entry *found = NULL;
    EACH (const struct component, component, plan->components)
        if (plain && !found)
            found = find_on_library_path(plan, component, plain);
    return found;
}

/* Toolkits ship plug-ins and debuggers whose libraries few machines have; only what builds use is essential. */
static bool is_essential(const struct entry *entry)
{
    const Recipe *recipe = entry->component->recipe;
    if (!recipe)
        return same(entry->component->name, "host");
    return strings_contain(recipe->require, entry_place(entry)) || strings_contain(recipe->expect, entry_place(entry))
        || (entry->library && patterns_match(entry->library->link, path_name(entry->path)));
}

static bool report_missing(Plan *plan, const struct entry *entry, const char *name, struct error *err)
{
    const char *user = entry->component->name;
    const struct entry *other = find_other_major(plan, name);
    const Recipe *vendor = vendor_of(plan, name);
    if (other && other->real && other->component != entry->component) {
        g_autofree char *title = component_title(other->component);
        const char *has = other->binary && other->binary->soname ? other->binary->soname : path_name(other->real);
        return fail(err, entry->source, "%s needs %s, but %s has %s", user, name, title, has)
            || hint(err, "pass a build of %s for %s, or leave it out with --without %s", user, title, user);
    }
    bool toolkit_not_given = vendor && !plan_component(plan, vendor->name);
    if (is_essential(entry) && !toolkit_not_given)
        return fail(err, entry->source, "%s needs %s, which is neither in the install nor on this machine",
                    entry->source, name)
            || hint(err, "install the package that has %s, or leave %s out with --without", name,
                    entry->library ? entry->library->name : user);
    plan_warn(plan, "%s will not load from the tree: it needs %s, which %s", entry->real, name,
              toolkit_not_given ? "belongs to a component that was not given" : "is not installed");
    return true;
}

/* A loader or glibc outside the usual places, as in the Nix store, is packed where the binary says it is. */
static bool add_at_own_path(const struct closure *closure, const struct entry *entry, const char *source,
                            struct error *err)
{
    Plan *plan = closure->plan;
    g_autofree char *absolute = g_canonicalize_filename(source, "/");
    g_autofree char *directory = path_parent(absolute);
    if (plan_find(plan, absolute + 1))
        return true;
    bool mount_point = text_matches(absolute, "\\A/(?:tmp|work|proc|dev)/");
    if (!plan->host || !is_file(absolute) || mount_point) {
        plan_warn(plan, "%s needs %s, which is not packed; it runs only where that path exists", entry->real, absolute);
        return true;
    }
    plan_warn(plan, "programs of %s name %s; it is packed under that path, which only the sandbox provides",
              entry->component->name, directory);
    strings_add(closure->queue, absolute + 1);
    return plan_add_source(plan, plan_add_component(plan, "system", NULL), absolute + 1, absolute,
                           plan_reason(plan, "named by %s", entry->path), err);
}

static bool satisfy(const struct closure *closure, const struct entry *entry, const char *name, GPtrArray *needs,
                    struct error *err)
{
    Plan *plan = closure->plan;
    if (patterns_match(closure->glibc, name)) {
        bool own_loader = entry->binary->interpreter && !same(entry->binary->interpreter, MACHINE_LOADER);
        g_autofree char *source = own_loader ? find_source(closure, entry, name) : NULL;
        return !source || is_in_system_directory(source) || add_at_own_path(closure, entry, source, err);
    }
    if (*name == '/')
        return add_at_own_path(closure, entry, name, err);
    const struct entry *provider = closure_provider(plan, entry, name);
    if (provider) {
        strings_add(needs, provider->path);
        return true;
    }
    if (is_driver_library(plan, name))
        return true;

    g_autofree char *source = vendor_of(plan, name) || strchr(name, '/') ? NULL : find_source(closure, entry, name);
    if (!source)
        return report_missing(plan, entry, name, err);
    if (!plan->host && patterns_match(closure->runtime, name) && is_in_system_directory(source))
        return true;
    g_autofree char *path = path_join(SYSTEM_LIBRARY_DIRECTORY, name);
    strings_add(needs, path);
    strings_add(closure->queue, path);
    return same(path, entry->path)
        || closure_add_system_library(plan, name, source, plan_reason(plan, "loaded by %s", entry->path), err);
}

static bool close_over(const struct closure *closure, struct entry *entry, struct error *err)
{
    const Binary *binary = entry->binary;
    if (!binary || entry->needs || strstr(entry->path, "/stubs/"))
        return true;
    if (!binary->native)
        return !is_essential(entry) || fail(err, entry->source, "%s is not built for " MACHINE_CPU, entry->source)
            || hint(err, "pack an install on a machine of its own kind");

    entry->needs = strings_new();
    if (binary->program && binary->interpreter && !same(binary->interpreter, MACHINE_LOADER)
        && !add_at_own_path(closure, entry, binary->interpreter, err))
        return false;
    EACH (const char, name, binary->needed)
        if (!satisfy(closure, entry, name, entry->needs, err))
            return false;
    return true;
}

bool closure_add(Plan *plan, struct error *err)
{
    json_auto_t *host = recipe_document("host");
    g_autoptr(GPtrArray) queue = strings_new();
    g_autoptr(GPtrArray) glibc = recipe_patterns(host, "glibc");
    g_autoptr(GPtrArray) runtime = recipe_patterns(host, "runtime");
    g_autoptr(GPtrArray) directories = strings_new();
    strings_add_all(directories, MACHINE_LIBRARY_DIRECTORIES);
    g_ptr_array_extend_and_steal(directories, machine_configured_directories());
    strings_add(glibc, path_name(MACHINE_LOADER));
    const struct closure closure = {plan, queue, glibc, runtime, directories};

    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries)
        if (entry->binary)
            strings_add(queue, entry->path);
    EACH (const char, path, queue)
        if (!close_over(&closure, plan_find(plan, path), err))
            return false;
    return true;
}
