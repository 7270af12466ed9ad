#include "base/text.h"
#include "resolve/steps.h"

/* What can be chosen: a library of a component, or (with no library) the files that none of them claims. */
struct part {
    struct component *component;
    const struct library *library;
    GPtrArray *entries;
    bool kept, refused;
};

static void part_free(void *data)
{
    g_ptr_array_unref(((struct part *)data)->entries);
    g_free(data);
}

static const char *part_name(const struct part *part)
{
    return part->library ? part->library->name : part->component->name;
}

static struct part *part_of(const GPtrArray *parts, const struct entry *entry)
{
    EACH (struct part, part, parts)
        if (part->component == entry->component && part->library == entry->library)
            return part;
    return NULL;
}

static GPtrArray *list_parts(const Plan *plan, bool kept)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(part_free);
    EACH (struct component, component, plan->components) {
        const GPtrArray *libraries = component->libraries;
        for (guint i = 0; i <= libraries->len; i++) {
            struct part part = {component, i < libraries->len ? libraries->pdata[i] : NULL, g_ptr_array_new(), kept,
                                false};
            g_ptr_array_add(parts, g_memdup2(&part, sizeof part));
        }
    }
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (struct entry, entry, entries)
        g_ptr_array_add(part_of(parts, entry)->entries, entry);
    return parts;
}

static bool answers_to(const struct part *part, const char *name, bool keep)
{
    if (g_ascii_strcasecmp(name, part->component->name) == 0 || g_ascii_strcasecmp(name, part_name(part)) == 0)
        return true;
    const char *whole = part->library ? part->library->part_of : NULL;
    return !keep && whole && g_ascii_strcasecmp(name, whole) == 0;
}

static bool mark(const GPtrArray *parts, const char *name, bool keep, struct error *err)
{
    g_autoptr(GPtrArray) known = strings_new();
    bool matched = false;
    EACH (struct part, part, parts) {
        strings_add_once(known, part->component->name);
        if (part->entries->len)
            strings_add_once(known, part_name(part));
        if (!answers_to(part, name, keep))
            continue;
        matched |= !keep || part->entries->len;
        part->kept = keep;
        part->refused = !keep;
    }
    if (matched || (keep && same(name, "host")) || g_strv_contains(LARGE_LINKERS, name))
        return true;
    g_autofree char *choices = strings_join(known, ", ");
    return fail(err, NULL, "--%s %s: this install has no component or library of that name", keep ? "only" : "without",
                name)
        || hint(err, "%s%s", same(name, "host") ? "use --no-host, or choose from " : "choose from ", choices);
}

/* Keeps `needed`, unless it was refused. */
static bool need(const struct part *user, struct part *needed, const char *why, GPtrArray *queue, struct error *err)
{
    if (needed->refused)
        return fail(err, NULL, "cannot leave out %s: %s needs it (%s)", part_name(needed), part_name(user), why)
            || hint(err, "leave out %s as well, or keep %s", part_name(user), part_name(needed));
    if (!needed->kept)
        g_ptr_array_add(queue, needed);
    needed->kept = true;
    return true;
}

static bool is_declared_need(const struct part *user, const struct part *other)
{
    if (!user->library || !user->entries->len || !other->library || !other->entries->len)
        return false;
    if (strings_contain(user->library->needs, other->library->name))
        return true;
    return !other->refused && patterns_match(user->library->wants, other->library->name);
}

static bool keep_needs(Plan *plan, const GPtrArray *parts, const struct part *part, GPtrArray *queue, struct error *err)
{
    EACH (struct part, other, parts)
        if (is_declared_need(part, other) && !need(part, other, "it includes or opens it", queue, err))
            return false;

    EACH (struct entry, entry, part->entries) {
        if (!entry->binary)
            continue;
        EACH (const char, name, entry->binary->needed) {
            const struct entry *provider = closure_provider(plan, entry, name);
            g_autofree char *why = g_strdup_printf("%s loads %s", entry->path, name);
            if (provider && !need(part, part_of(parts, provider), why, queue, err))
                return false;
        }
    }
    return true;
}

/* One that was asked for, and that only the silence of --only leaves out, is probably wanted. */
static void drop_component(Plan *plan, struct component *component, const GPtrArray *parts)
{
    bool refused = false;
    EACH (const struct part, part, parts)
        refused |= part->refused && part->component == component;
    if (!refused && !component->found_inside)
        plan_warn(plan, "--only leaves out all of %s; add its name to --only to keep it", component->name);
    plan_remove_component(plan, component);
}

static bool select_parts(Plan *plan, const struct request *request, struct error *err)
{
    bool only = request->only && request->only->len;
    if (!only && !(request->without && request->without->len))
        return true;
    g_autoptr(GPtrArray) parts = list_parts(plan, !only);
    EACH_STRING (name, strings_vector(request->only))
        if (!mark(parts, name, true, err))
            return false;
    EACH_STRING (name, strings_vector(request->without))
        if (!mark(parts, name, false, err))
            return false;

    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    EACH (struct part, part, parts)
        if (part->kept)
            g_ptr_array_add(queue, part);
    EACH (const struct part, part, queue)
        if (!keep_needs(plan, parts, part, queue, err))
            return false;

    EACH (const struct part, part, parts) {
        if (part->kept)
            continue;
        strings_add(part->component->left_out, part_name(part));
        EACH (const struct entry, entry, part->entries)
            plan_remove(plan, entry);
    }
    for (guint i = plan->components->len; i-- > 0;) {
        g_autoptr(GPtrArray) left = plan_entries(plan, plan->components->pdata[i]);
        if (left->len == 0)
            drop_component(plan, plan->components->pdata[i], parts);
    }
    return plan->components->len > 0 || fail(err, NULL, "--only and --without leave nothing to pack");
}

/* MIOpen appends a count of compute units to the target (gfx90a68.kdb), so a target matches as a prefix. A file for a
 * family has X for the last digit. */
static bool is_for_target(const char *place, const char *target)
{
    g_autofree char *family = g_strdup(target);
    family[strlen(family) - 1] = 'X';
    return strstr(place, target) || strstr(place, family);
}

static bool is_for_some_targets_only(const struct entry *entry)
{
    const char *place = entry_place(entry);
    if (!strstr(place, "gfx") || strstr(place, "fallback") || strstr(place, "generic"))
        return false;
    return patterns_match(entry->component->recipe->arch_data, place) && text_matches(place, "gfx\\d");
}

static void keep_only(Plan *plan, const GPtrArray *targets)
{
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    uint32_t removed = 0;
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries) {
        if (!is_for_some_targets_only(entry))
            continue;
        bool is_wanted = false;
        EACH (char, target, targets)
            if (is_for_target(entry_place(entry), target)) {
                g_hash_table_add(met, target);
                is_wanted = true;
            }
        if (!is_wanted) {
            plan_remove(plan, entry);
            removed++;
        }
    }
    EACH (const char, target, targets)
        if (removed && !g_hash_table_contains(met, target))
            plan_warn(plan, "--only-arch %s: the install has no kernels for it, and %u files for others are left out",
                      target, removed);
}

static bool select_targets(Plan *plan, const GPtrArray *given, struct error *err)
{
    g_autoptr(GPtrArray) targets = strings_new();
    EACH (const char, target, given) {
        g_ptr_array_add(targets, g_ascii_strdown(target, (gssize)strcspn(target, ":")));
        if (!text_matches(targets->pdata[targets->len - 1], "^gfx[0-9a-f]{3,4}$"))
            return fail(err, NULL, "--only-arch %s: not an AMD target such as gfx90a", target)
                || hint(err, "only ROCm keeps each target's kernels in files of their own; for CUDA use --only");
    }
    keep_only(plan, targets);
    return true;
}

bool select_files(Plan *plan, const struct request *request, struct error *err)
{
    return select_parts(plan, request, err)
        && (!request->only_arch || !request->only_arch->len || select_targets(plan, request->only_arch, err));
}
