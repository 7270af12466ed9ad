#include "emit/parts.h"

/* What depends on the whole tree is in the hub, so that each other part depends on its own files alone. */
static bool is_the_hubs(const struct entry *entry)
{
    const char *path = entry->path;
    if (path_below(path, "licenses"))
        return true;
    if (!same(entry->component->name, GENERATED_OWNER))
        return false;
    if (path_below(path, "gpuroot/bazel"))
        return !strstr(path, "/bin/");
    return !strchr(path, '/') || same(path, LINK_FLAGS) || same(path, LINK_NEEDS) || same(path, CMAKE_TOOLCHAIN);
}

/* The large linkers, with the libraries that nothing else loads. */
static void set_linkers_apart(const Plan *plan, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) linkers = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    EACH (struct entry, entry, entries) {
        if (entry->binary && same(entry->component->name, HOST_OWNER) && is_large_linker(path_name(entry->path)))
            g_ptr_array_add(linkers, entry);
        else if (!same(entry->component->name, SYSTEM_OWNER))
            g_ptr_array_add(others, entry);
    }
    g_autoptr(GHashTable) theirs = plan_with_loaded(plan, linkers);
    g_autoptr(GHashTable) shared = plan_with_loaded(plan, others);
    EACH (struct entry, entry, entries)
        if (!entry->part && g_hash_table_contains(theirs, entry) && !g_hash_table_contains(shared, entry))
            entry->part = LINKERS_PART;
}

static const char *part_of(const struct entry *entry, GHashTable *core)
{
    if (is_the_hubs(entry))
        return HUB_PART;
    if (g_hash_table_contains(core, entry))
        return CORE_PART;
    return entry->library ? entry->library->name : entry->component->name;
}

void emit_parts(Plan *plan)
{
    g_autoptr(GHashTable) core = plan_core(plan);
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    set_linkers_apart(plan, entries);
    EACH (struct entry, entry, entries)
        if (!entry->part)
            entry->part = part_of(entry, core);
}
