#include "plan/plan.h"

static bool is_a_toolkits_own(const struct component *component, const struct library *library)
{
    const struct toolkit *toolkit = component->recipe->toolkit;
    return toolkit && (library->compiler || same(library->name, toolkit->runtime));
}

static GPtrArray *core_libraries(const Plan *plan)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    GPtrArray *core = g_ptr_array_new();
    EACH (const struct component, component, plan->components) {
        EACH (struct library, library, component->libraries) {
            g_ptr_array_add(all, library);
            if (is_a_toolkits_own(component, library))
                g_ptr_array_add(core, library);
        }
    }
    EACH (const struct library, user, core) {
        EACH (struct library, library, all) {
            bool used = strings_contain(user->needs, library->name) || patterns_match(user->wants, library->name);
            if (used && !g_ptr_array_find(core, library, NULL))
                g_ptr_array_add(core, library);
        }
    }
    return core;
}

GHashTable *plan_with_loaded(const Plan *plan, const GPtrArray *entries)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_extend(queue, (GPtrArray *)entries, NULL, NULL);
    EACH (struct entry, entry, queue) {
        bool is_new = entry && g_hash_table_add(set, entry);
        EACH_STRING (path, is_new ? strings_vector(entry->needs) : NULL)
            g_ptr_array_add(queue, plan_find(plan, path));
    }
    return set;
}

GHashTable *plan_core(const Plan *plan)
{
    g_autoptr(GPtrArray) libraries = core_libraries(plan);
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH (struct entry, entry, entries)
        if (!entry->component->recipe || g_ptr_array_find(libraries, entry->library, NULL))
            g_ptr_array_add(own, entry);
    return plan_with_loaded(plan, own);
}
