#include "base/text.h"
#include "resolve/steps.h"

struct closure {
    Plan *plan;
    GPtrArray *queue; /* paths of the binaries still to look at */
    GPtrArray *system_directories;
};

bool is_driver_library(const Plan *plan, const char *name)
{
    EACH (const Recipe, recipe, plan->recipes)
        if (recipe->toolkit && patterns_match(recipe->toolkit->driver_libraries, name))
            return true;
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

static struct entry *find_on_library_path(const Plan *plan, const struct component *component, const char *name)
{
    if (!component->recipe)
        return NULL;
    EACH (const char, directory, component->recipe->library_directories) {
        g_autofree char *place = path_join(directory, name);
        struct entry *found = plan_find_in(plan, component, place);
        if (found)
            return found;
    }
    return NULL;
}

static struct entry *find_in_any_component(const Plan *plan, const char *name)
{
    EACH (const struct component, component, plan->components) {
        struct entry *found = find_on_library_path(plan, component, name);
        if (found)
            return found;
    }
    return NULL;
}

static struct entry *find_on_own_search_path(const Plan *plan, const struct entry *entry, const char *name)
{
    g_autofree char *parent = path_parent(entry->path);
    g_autofree char *origin = g_strconcat("/", parent, NULL);
    g_autoptr(GPtrArray) directories = binary_search_path(entry->binary, origin);
    EACH (const char, directory, directories) {
        g_autofree char *path = path_join(directory + 1, name);
        struct entry *found = plan_find(plan, path);
        if (found)
            return found;
    }
    return NULL;
}

struct entry *closure_provider(const Plan *plan, const struct entry *entry, const char *name)
{
    const Recipe *recipe = entry->component->recipe;
    struct entry *found = recipe ? find_on_own_search_path(plan, entry, name) : NULL;
    if (!found)
        found = find_on_library_path(plan, entry->component, name);
    /* A toolkit or the host must not come to depend on what a user added. */
    bool is_the_users = recipe && !recipe->built_in;
    if (!found && (is_the_users || vendor_of(plan, name)))
        found = find_in_any_component(plan, name);
    return found;
}

/* Where the loader would find the library for the binary as it is installed. */
static char *find_source(const struct closure *closure, const struct entry *entry, const char *name)
{
    g_autoptr(GPtrArray) directories = strings_new();
    g_autoptr(GPtrArray) origins = entry_origins(entry);
    EACH (const char, real, origins) {
        g_autofree char *origin = path_parent(real);
        g_ptr_array_extend_and_steal(directories, binary_search_path(entry->binary, origin));
    }
    EACH (const struct install, install, entry->component->installs)
        EACH_STRING (place, LIST("lib", "lib64"))
            g_ptr_array_add(directories, path_join(install->directory, place));
    if (!entry->component->recipe)
        g_ptr_array_add(directories, path_parent(entry->real));
    strings_add_all(directories, strings_vector(closure->system_directories));
    return root_find_library(closure->plan->root, strings_vector(directories), name);
}

static bool is_in_system_directory(Root *root, const char *source)
{
    g_autofree char *directory = path_parent(source);
    g_autofree char *real = root_real(root, directory);
    return real && root_shares(root, real);
}

/* Without versions on their symbols, nothing tells whether one can stand for the other. */
static void warn_if_different(Plan *plan, const struct entry *packed, const char *other, const char *reason)
{
    AUTO_ERROR struct error ignored = {0};
    g_autofree char *file = root_file(plan->root, other);
    struct digest first;
    struct digest second;
    if (digest_file(packed->file, &first, &ignored) && digest_file(file, &second, &ignored)
        && digest_equal(&first, &second))
        return;
    plan_warn(plan, "the tree has room for one %s: it gets %s (%s), and not the different %s (%s)",
              path_name(packed->path), packed->real, packed->reason, other, reason);
}

bool resolve_add_system_library(Plan *plan, const char *name, const char *source, const char *reason, struct error *err)
{
    g_autofree char *path = path_join(SYSTEM_LIBRARY_DIRECTORY, name);
    const struct entry *old = plan_find(plan, path);
    if (old) {
        /* Two builds of one library, conda's and the host's: the later release serves the users of both. */
        g_autofree char *real = root_real(plan->root, source);
        g_autoptr(Binary) binary = same(real, old->real) ? NULL : root_binary(plan->root, source);
        if (binary && old->binary && !binary->symbol_versions && !old->binary->symbol_versions)
            warn_if_different(plan, old, real, reason);
        if (!binary || !old->binary || binary->symbol_versions <= old->binary->symbol_versions)
            return true;
        plan_remove(plan, old);
    }
    return plan_add_source(plan, plan_add_component(plan, SYSTEM_OWNER, NULL), path, source, reason, err);
}

/* The file that has the same name but for its version, among those on the library path. */
static const struct entry *find_other_major(const Plan *plan, const char *name)
{
    g_autofree char *plain = text_find(name, "^(.+\\.so)\\.");
    return plain ? find_in_any_component(plan, plain) : NULL;
}

static bool is_among(const struct entry *entry, const GPtrArray *templates)
{
    EACH (const char, template, templates) {
        g_autofree char *place = component_place(entry->component, template);
        if (same(place, entry_place(entry)))
            return true;
    }
    return false;
}

/* Toolkits ship plug-ins and debuggers whose libraries few machines have; only what builds use is essential. */
static bool is_essential(const struct entry *entry)
{
    const Recipe *recipe = entry->component->recipe;
    if (!recipe)
        return !same(entry->component->name, SYSTEM_OWNER) && entry->binary->program;
    return is_among(entry, recipe->require) || is_among(entry, recipe->expect)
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

static bool has_own_loader(const Plan *plan, const Binary *binary)
{
    return binary->interpreter && !same(binary->interpreter, plan->platform->loader);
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
    if (!plan->host || !root_has_file(plan->root, absolute) || mount_point) {
        plan_warn(plan, "%s needs %s, which is not packed; it runs only where that path exists", entry->real, absolute);
        return true;
    }
    plan_warn(plan, "programs of %s name %s; it is packed under that path, which only the sandbox provides",
              entry->component->name, directory);
    strings_add(closure->queue, absolute + 1);
    return plan_add_source(plan, plan_add_component(plan, SYSTEM_OWNER, NULL), absolute + 1, absolute,
                           plan_reason(plan, "named by %s", entry->path), err);
}

/* The tree's own glibc serves every binary but one that came with another loader. */
static bool satisfy_glibc(const struct closure *closure, const struct entry *entry, const char *name, struct error *err)
{
    if (!has_own_loader(closure->plan, entry->binary))
        return true;
    g_autofree char *source = find_source(closure, entry, name);
    if (!source || is_in_system_directory(closure->plan->root, source))
        return true;
    return add_at_own_path(closure, entry, source, err);
}

static bool satisfy_from_system(const struct closure *closure, const struct entry *entry, const char *name,
                                struct error *err)
{
    Plan *plan = closure->plan;
    bool may_be_the_systems = !vendor_of(plan, name) && !strchr(name, '/');
    g_autofree char *source = may_be_the_systems ? find_source(closure, entry, name) : NULL;
    if (!source)
        return report_missing(plan, entry, name, err);
    if (!plan->host && is_compiler_library(name) && is_in_system_directory(plan->root, source))
        return true;

    g_autofree char *path = path_join(SYSTEM_LIBRARY_DIRECTORY, name);
    strings_add(entry->needs, path);
    strings_add(closure->queue, path);
    if (same(path, entry->path))
        return true;
    return resolve_add_system_library(plan, name, source, plan_reason(plan, "loaded by %s", entry->path), err);
}

static bool satisfy(const struct closure *closure, const struct entry *entry, const char *name, struct error *err)
{
    if (is_glibc_library(closure->plan->platform, name))
        return satisfy_glibc(closure, entry, name, err);
    if (*name == '/')
        return add_at_own_path(closure, entry, name, err);
    const struct entry *provider = closure_provider(closure->plan, entry, name);
    if (provider) {
        strings_add(entry->needs, provider->path);
        return true;
    }
    return is_driver_library(closure->plan, name) || satisfy_from_system(closure, entry, name, err);
}

/* A stub, or a library of the host compiler's sysroot. */
static bool is_only_linked_against(const Plan *plan, const struct entry *entry)
{
    bool in_sysroot = plan->host && *plan->host->sysroot && path_below(entry->path, plan->host->sysroot);
    return in_sysroot || strstr(entry->path, "/stubs/");
}

/* The target's system libraries are its own machine's to give, and the cross compiler has those that a link reads. */
static bool close_over_for_the_target(Plan *plan, struct entry *entry, struct error *err)
{
    entry->needs = strings_new();
    EACH (const char, name, entry->binary->needed) {
        const struct entry *provider = entry->component->recipe ? closure_provider(plan, entry, name) : NULL;
        if (provider)
            strings_add(entry->needs, provider->path);
        else if (vendor_of(plan, name) && !is_driver_library(plan, name) && !report_missing(plan, entry, name, err))
            return false;
    }
    return true;
}

static bool close_over(const struct closure *closure, struct entry *entry, struct error *err)
{
    const struct platform *platform = closure->plan->platform;
    const Binary *binary = entry->binary;
    if (!binary || entry->needs || is_only_linked_against(closure->plan, entry))
        return true;
    if (plan_is_cross(closure->plan) && binary_is_for(binary, closure->plan->target))
        return close_over_for_the_target(closure->plan, entry, err);
    if (!binary_is_for(binary, platform))
        return !is_essential(entry) || fail(err, entry->source, "%s is not built for %s", entry->source, platform->cpu)
            || hint(err, "pack an install on a machine of its own kind, or name that kind with --target");

    entry->needs = strings_new();
    if (binary->interpreter && !binary->has_sections)
        plan_warn(closure->plan, "%s has lost its section headers, so the libraries that it loads were not looked for",
                  entry->source);
    if (binary->program && has_own_loader(closure->plan, binary)
        && !add_at_own_path(closure, entry, binary->interpreter, err))
        return false;
    EACH (const char, name, binary->needed)
        if (!satisfy(closure, entry, name, err))
            return false;
    return true;
}

bool closure_add(Plan *plan, struct error *err)
{
    g_autoptr(GPtrArray) queue = strings_new();
    g_autoptr(GPtrArray) directories = root_library_directories(plan->root);
    const struct closure closure = {plan, queue, directories};

    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries)
        if (entry->binary)
            strings_add(queue, entry->path);
    EACH (const char, path, queue)
        if (!close_over(&closure, plan_find(plan, path), err))
            return false;
    return true;
}
