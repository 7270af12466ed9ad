/* What a rule passes over may be taken by another, so omissions are only settled when all have been applied. */
#include "resolve/steps.h"

/* The real paths of the plan's sources, and of the directories above them. */
static GHashTable *list_covered(const Plan *plan)
{
    GHashTable *covered = string_set_new();
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries) {
        g_autoptr(GPtrArray) origins = entry_origins(entry);
        EACH (const char, origin, origins) {
            char *path = g_strdup(origin);
            while (*path && !g_hash_table_contains(covered, path)) {
                g_hash_table_add(covered, path);
                path = path_parent(path);
            }
            g_free(path);
        }
    }
    return covered;
}

static bool is_covered(Root *root, GHashTable *covered, const char *path)
{
    g_autofree char *real = root_real(root, path);
    return !real || g_hash_table_contains(covered, real);
}

/* Merged installs may each have a README of their own, which is no reason to refuse them. */
static void drop_rivals_of_the_rest(Plan *plan)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries) {
        if (entry->rank != RANK_REST || !entry->rival)
            continue;
        plan_warn(plan, "left out %s and %s: they differ, and would both be %s", entry->source, entry->rival,
                  entry->path);
        plan_remove(plan, entry);
    }
}

void omissions_settle(Plan *plan, const struct component *component, GHashTable *lookalikes)
{
    drop_rivals_of_the_rest(plan);
    g_autoptr(GHashTable) covered = list_covered(plan);
    g_autoptr(GPtrArray) taken = strings_new();
    g_autoptr(GPtrArray) passed_over = string_set_sorted(plan->omitted);
    EACH (const char, path, passed_over)
        if (is_covered(plan->root, covered, path))
            strings_add(taken, path);
    EACH (const char, path, taken)
        g_hash_table_remove(plan->omitted, path);

    g_autoptr(GPtrArray) unknown = strings_new();
    g_autoptr(GPtrArray) seen = string_set_sorted(lookalikes);
    EACH (const char, path, seen)
        if (!is_covered(plan->root, covered, path))
            strings_add(unknown, path);
    g_autofree char *summary = strings_summary(unknown, 8);
    if (unknown->len)
        plan_warn(plan,
                  "not taken from a shared prefix, though they look like part of %s: %s; add their package with "
                  "--add NAME=PACKAGE@PREFIX",
                  component->name, summary);
}
