#include "plan/plan.h"

#include "recipe/catalog.h"

static void toolchain_free(struct toolchain *host)
{
    char *texts[] = {host->command, host->triple, host->glibc,         host->cc, host->cxx, host->resource_directory,
                     host->sysroot, host->plugin, host->libc_directory};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    GPtrArray *lists[] = {host->include_directories, host->extra_includes, host->tools,
                          host->more_tools,          host->helpers,        host->scripts,
                          host->seldom_linked};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(host);
}

Plan *plan_new(const char *directory, const struct platform *target, struct error *err)
{
    Root *root = root_open(directory, err);
    if (!root)
        return NULL;
    Plan *plan = g_new0(Plan, 1);
    plan->root = root;
    plan->platform = root_platform(root);
    plan->target = target ? target : plan->platform;
    plan->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)entry_free);
    plan->sorted = g_ptr_array_new();
    plan->components = g_ptr_array_new_with_free_func((GDestroyNotify)component_free);
    plan->recipes = catalog_new(plan->target);
    plan->warnings = warnings_new();
    plan->notes = strings_new();
    plan->omitted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    plan->taken_whole = strings_new();
    plan->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)binary_free);
    plan->reasons = g_string_chunk_new(4096);
    return plan;
}

void plan_free(Plan *plan)
{
    g_hash_table_unref(plan->entries);
    g_ptr_array_unref(plan->sorted);
    g_ptr_array_unref(plan->components);
    g_clear_pointer(&plan->host, toolchain_free);
    g_ptr_array_unref(plan->recipes);
    warnings_free(plan->warnings);
    g_ptr_array_unref(plan->notes);
    g_hash_table_unref(plan->omitted);
    g_ptr_array_unref(plan->taken_whole);
    g_hash_table_unref(plan->binaries);
    g_free(plan->marks);
    root_close(plan->root);
    g_string_chunk_free(plan->reasons);
    g_free(plan);
}

const char *plan_reason(Plan *plan, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_string_chunk_insert_const(plan->reasons, text);
}
