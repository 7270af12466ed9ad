#include "manifest/needs.h"

static const char *later(const char *a, const char *b)
{
    return !a || (b && strverscmp(b, a) > 0) ? b : a;
}

static bool compiles_for_the_gpu(const struct entry *entry)
{
    const struct toolkit *toolkit =
        entry->library && entry->library->compiler ? entry->component->recipe->toolkit : NULL;
    return toolkit && entry->binary && entry->binary->program
        && !patterns_match(toolkit->not_for_compiling, entry_place(entry));
}

const char *needs_compilers_glibc(const Plan *plan)
{
    const char *glibc = NULL;
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    g_autoptr(GPtrArray) clangs = g_ptr_array_new();
    EACH (struct entry, entry, entries) {
        bool is_the_hosts = plan->host && plan->host->clang && same(entry->path, plan->host->cxx);
        if (!is_the_hosts && !compiles_for_the_gpu(entry))
            continue;
        glibc = later(glibc, entry->binary ? entry->binary->glibc : NULL);
        /* nvcc's wrapper can do without the tree's system libraries. */
        if (is_the_hosts || !same(entry->component->recipe->toolkit->language, "cuda"))
            g_ptr_array_add(clangs, entry);
    }
    g_autoptr(GHashTable) loaded = plan_with_loaded(plan, clangs);
    EACH (const struct entry, entry, entries)
        if (entry->binary && g_hash_table_contains(loaded, entry))
            glibc = later(glibc, entry->binary->glibc);
    return glibc;
}

const char *needs_glibcxx(const Plan *plan)
{
    const char *glibcxx = NULL;
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    EACH (const struct entry, entry, entries)
        if (plan->host && !entry->component->recipe && entry->binary && same(path_name(entry->path), "libstdc++.so"))
            glibcxx = later(glibcxx, entry->binary->glibcxx);
    return glibcxx;
}
