#include "base/text.h"
#include "resolve/steps.h"
#include "root/install.h"
#include "root/walk.h"

/* One `take` rule at work on one directory. */
struct taking {
    Plan *plan;
    struct component *component;
    const struct install *install;
    const struct take *take;
    const char *from, *to; /* relative to the install, and to the component's directory */
    const char *reason;
    const GPtrArray *guests; /* recipes of the components that this one may hold */
    uint32_t *taken;
};

static const Recipe *guest_for(const struct taking *taking, const char *place)
{
    EACH (const Recipe, guest, taking->guests)
        if (patterns_match(guest->names, place))
            return guest;
    return NULL;
}

static bool is_named(const struct taking *taking, const char *place, bool directory)
{
    bool (*test)(const GPtrArray *, const char *) = directory ? patterns_reach : patterns_match;
    EACH (const Recipe, guest, taking->guests)
        if (test(guest->names, place))
            return true;
    return test(taking->component->recipe->names, place);
}

static bool wanted(void *data, const char *relative, bool directory)
{
    const struct taking *taking = data;
    const struct take *take = taking->take;
    const Recipe *recipe = taking->component->recipe;
    if (!*relative && directory)
        return true;
    g_autofree char *place = path_join(taking->to, relative);
    if (patterns_match(take->leave, relative) || patterns_match(recipe->leave, place))
        return false;
    if (take->names->len)
        return (directory ? patterns_reach : patterns_match)(take->names, relative);
    bool by_name = recipe->inside || (taking->install->shared && !take->dedicated);
    return !by_name || is_named(taking, place, directory);
}

/* The host's compiler linked into the toolkit's bin/, say: a link into /usr that the recipe knows nothing of. */
static bool is_stray_host_file(const struct taking *taking, const char *place, const struct entry *entry)
{
    if (!taking->component->recipe->toolkit || taking->install->shared || taking->take->names->len
        || path_below(entry->real, taking->install->real) || is_named(taking, place, false))
        return false;
    g_autofree char *directory = path_parent(entry->real);
    return is_system_directory(directory) || path_below(directory, "/usr/lib") || path_below(directory, "/usr/include");
}

static bool text_of_matches(const struct entry *entry, const char *pattern, uint64_t limit)
{
    g_autofree char *text = pattern ? file_peek(entry->real, limit) : NULL;
    return text && text_matches(text, pattern);
}

/* Who owns a file found in a toolkit; NULL if that is a component which was given by an option of its own. */
static struct component *owner_of(const struct taking *taking, const char *place, const struct entry *entry)
{
    const Recipe *recipe = guest_for(taking, place);
    if (!recipe)
        return taking->component;
    struct component *guest = plan_component(taking->plan, recipe->name);
    if (!guest) {
        guest = plan_add_component(taking->plan, recipe->name, recipe);
        guest->found_inside = true;
    }
    if (guest->found_inside) {
        install_add_root(guest, taking->install->root);
        return guest;
    }
    const struct install *given = guest->installs->pdata[0];
    if (!path_below(entry->real, given->real))
        plan_warn(taking->plan, "the %s in %s replaces the one in %s", guest->name, given->root, taking->install->root);
    return NULL;
}

static bool visit(void *data, const char *relative, struct entry *entry, struct error *err)
{
    const struct taking *taking = data;
    g_autofree char *place = path_join(taking->to, relative);
    if (is_stray_host_file(taking, place, entry)) {
        plan_warn(taking->plan, "left out %s: it is a link to the host's %s", entry->source, entry->real);
        return true;
    }
    if (g_strv_contains(LIST("BUILD", "BUILD.bazel"), path_name(place))) {
        plan_warn(taking->plan, "left out %s: it would hide its directory from the archive's Bazel targets",
                  entry->source);
        return true;
    }
    if (entry->executable && text_of_matches(entry, taking->component->recipe->leave_script, 256 * KIB))
        return true;

    ++*taking->taken;
    if (!(entry->component = owner_of(taking, place, entry)))
        return true;
    if (text_of_matches(entry, taking->take->stay_if, 16 * KIB)) {
        g_free(place);
        place = path_join(taking->from, relative);
    }
    g_autofree char *path = path_join(entry->component->directory, place);
    entry->path = path;
    entry->reason = taking->reason;
    entry->rank = taking->take->rank;
    return plan_add(taking->plan, entry, err);
}

static GPtrArray *find(const struct taking *taking, const char *pattern)
{
    g_autofree char *filled = text_fill(pattern, strings_vector(taking->component->variables));
    return path_glob(taking->install->root, same(filled, ".") ? "" : filled);
}

static bool holds(const struct taking *taking, const char *pattern)
{
    g_autoptr(GPtrArray) found = find(taking, pattern);
    return found->len > 0;
}

static bool apply(struct taking taking, const char *pattern, GHashTable *walked, struct error *err)
{
    const struct take *take = taking.take;
    g_autoptr(GPtrArray) starts = find(&taking, pattern);
    EACH (const char, start, starts) {
        taking.from = path_below(start, taking.install->root);
        taking.to = take->to ? take->to : taking.from;
        taking.reason = plan_reason(taking.plan, "recipe %s: take %s to %s", taking.component->name,
                                    *taking.from ? taking.from : ".", *taking.to ? taking.to : ".");

        /* lib and lib64 are often one directory. */
        g_autofree char *real = path_real(start);
        if (real && !g_hash_table_add(walked, g_strdup_printf("%p %s %s", (const void *)take, taking.to, real)))
            continue;
        struct taking here = taking;
        struct install as_shared = {taking.install->root, taking.install->real, true};
        if (real && *taking.from && is_system_directory(real) && !is_system_directory(taking.install->real)) {
            bool all_ours =
                take->dedicated || !taking.component->recipe->names->len || is_named(&taking, taking.to, false);
            plan_warn(taking.plan, "%s is a link to the host's %s: taking %s", start, real,
                      all_ours ? "nothing from it" : "only the names that the recipe knows");
            if (all_ours)
                continue;
            here.install = &as_shared;
        }
        if (real && wanted(&here, "any new file", false))
            strings_add(taking.plan->taken_whole, real);
        if (!walk_run(&(struct walk){taking.plan, wanted, visit, &here}, start, err))
            return false;
    }
    return true;
}

static bool has_variable(const struct component *component, const char *name)
{
    for (guint i = 0; i < component->variables->len; i += 2)
        if (same(component->variables->pdata[i], name))
            return true;
    return false;
}

static void read_variables(struct component *component, const struct install *install)
{
    EACH (const struct reading, variable, component->recipe->variables) {
        g_autoptr(GPtrArray) files = path_glob(install->root, variable->file);
        EACH (const char, file, files) {
            AUTO_ERROR struct error ignored = {0};
            g_autoptr(GBytes) bytes = is_file(file) ? file_read(file, 16 * MIB, &ignored) : NULL;
            if (!bytes || has_variable(component, variable->name))
                continue;
            /* The file may be a program, so NULs are read past. */
            g_autofree char *text = g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
            g_autofree char *value = text_find(text, variable->pattern);
            if (value)
                strings_add_all(component->variables, LIST(variable->name, value));
        }
    }
}

static bool gather_install(struct taking taking, struct error *err)
{
    const Recipe *recipe = taking.component->recipe;
    const char *root = taking.install->root;
    g_autoptr(GHashTable) walked = string_set_new();
    read_variables(taking.component, taking.install);
    EACH (const struct take, take, recipe->takes) {
        taking.take = take;
        if (taking.install->shared && !recipe->names->len && !take->names->len && strings_contain(take->from, "."))
            return fail(err, root, "%s holds other software besides %s, and all of it would be packed", root,
                        recipe->name)
                || hint(err, "name a directory of its own, or list its files in a recipe (--recipe)");
        if ((take->only_if && !holds(&taking, take->only_if)) || (take->unless && holds(&taking, take->unless)))
            continue;
        EACH (const char, pattern, take->from)
            if (!apply(taking, pattern, walked, err))
                return false;
    }
    return true;
}

/* A library with no header beside it cannot be built against, and is no reason to refuse the toolkit. */
static void drop_partial_guests(Plan *plan)
{
    for (guint i = plan->components->len; i-- > 0;) {
        struct component *guest = plan->components->pdata[i];
        EACH_STRING (place, guest->found_inside ? strings_vector(guest->recipe->require) : NULL) {
            g_autofree char *pattern = g_strdup_printf("%s/%s*", guest->directory, place);
            g_autoptr(GPtrArray) patterns = strings_new();
            g_autoptr(GPtrArray) entries = plan_entries(plan, guest);
            strings_add(patterns, pattern);
            bool present = false;
            EACH (const struct entry, entry, entries)
                present |= patterns_match(patterns, entry->path);
            if (present)
                continue;
            plan_warn(plan, "left out the %s in %s: it has no %s; pass a whole one with --%s", guest->name,
                      ((struct install *)guest->installs->pdata[0])->root, place, guest->name);
            plan_remove_component(plan, guest);
            break;
        }
    }
}

bool gather_component(Plan *plan, struct component *component, struct error *err)
{
    g_autoptr(GPtrArray) guests = g_ptr_array_new();
    EACH (Recipe, recipe, plan->recipes)
        if (same(recipe->inside, component->name))
            g_ptr_array_add(guests, recipe);

    uint32_t total = 0;
    EACH (const struct install, install, component->installs) {
        uint32_t before = total;
        if (!gather_install((struct taking){plan, component, install, .guests = guests, .taken = &total}, err))
            return false;
        if (total == before)
            plan_warn(plan, "found nothing of %s in %s", component->name, install->root);
    }
    drop_partial_guests(plan);

    const char *root = ((struct install *)component->installs->pdata[0])->root;
    return total > 0 || fail(err, root, "there is no %s in %s", component->name, root)
        || hint(err, "name the directory that holds its bin, include and lib");
}
