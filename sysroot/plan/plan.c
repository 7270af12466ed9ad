#include "plan/plan.h"

#include "base/bounds.h"

static void entry_free(void *data)
{
    struct entry *entry = data;
    g_free(entry->path);
    g_free(entry->source);
    g_free(entry->real);
    g_clear_pointer(&entry->text, g_bytes_unref);
    g_clear_pointer(&entry->needs, g_ptr_array_unref);
    g_clear_pointer(&entry->marks, g_array_unref);
    g_free(entry);
}

static void install_free(void *data)
{
    struct install *install = data;
    g_free(install->root);
    g_free(install->real);
    g_free(install);
}

static void component_free(void *data)
{
    struct component *component = data;
    g_free(component->name);
    g_free(component->version);
    g_free(component->directory);
    g_ptr_array_unref(component->installs);
    g_ptr_array_unref(component->variables);
    g_ptr_array_unref(component->left_out);
    g_free(component);
}

static void toolchain_free(struct toolchain *host)
{
    char *texts[] = {host->triple,  host->glibc,         host->cc, host->cxx, host->resource_directory,
                     host->sysroot, host->libc_directory};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    GPtrArray *lists[] = {host->include_directories, host->extra_includes, host->tools, host->helpers, host->scripts};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_free(host);
}

Plan *plan_new(void)
{
    Plan *plan = g_new0(Plan, 1);
    plan->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free);
    plan->components = g_ptr_array_new_with_free_func(component_free);
    plan->recipes = recipes_built_in();
    plan->warnings = strings_new();
    plan->notes = strings_new();
    plan->taken_whole = strings_new();
    plan->binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)binary_free);
    plan->warned = string_set_new();
    plan->reasons = g_string_chunk_new(4096);
    return plan;
}

void plan_free(Plan *plan)
{
    g_hash_table_unref(plan->entries);
    g_ptr_array_unref(plan->components);
    g_clear_pointer(&plan->host, toolchain_free);
    g_ptr_array_unref(plan->recipes);
    g_ptr_array_unref(plan->warnings);
    g_ptr_array_unref(plan->notes);
    g_ptr_array_unref(plan->taken_whole);
    g_hash_table_unref(plan->binaries);
    g_hash_table_unref(plan->warned);
    g_string_chunk_free(plan->reasons);
    g_free(plan);
}

void plan_warn(Plan *plan, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (g_hash_table_add(plan->warned, g_strdup(text)))
        strings_add(plan->warnings, text);
}

const char *plan_reason(Plan *plan, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_string_chunk_insert_const(plan->reasons, text);
}

struct component *plan_component(const Plan *plan, const char *name)
{
    EACH (struct component, component, plan->components)
        if (same(component->name, name))
            return component;
    return NULL;
}

struct component *plan_add_component(Plan *plan, const char *name, const Recipe *recipe)
{
    struct component *component = plan_component(plan, name);
    if (component)
        return component;
    component = g_new(struct component, 1);
    *component = (struct component){
        .name = g_strdup(name),
        .version = g_strdup(""),
        .directory = g_strdup(recipe ? recipe->directory : ""),
        .recipe = recipe,
        .installs = g_ptr_array_new_with_free_func(install_free),
        .variables = strings_new(),
        .left_out = strings_new(),
    };
    g_ptr_array_add(plan->components, component);
    return component;
}

void plan_remove_component(Plan *plan, struct component *component)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, component);
    EACH (struct entry, entry, entries)
        plan_remove(plan, entry);
    g_ptr_array_remove(plan->components, component);
}

char *component_title(const struct component *component)
{
    return g_strchomp(g_strdup_printf("%s %s", component->name, component->version));
}

const char *entry_place(const struct entry *entry)
{
    const char *place = path_below(entry->path, entry->component->directory);
    return place ? place : entry->path;
}

const char *entry_owner(const struct entry *entry)
{
    return entry->text ? GENERATED_OWNER : entry->component->name;
}

uint64_t entry_size(const struct entry *entry)
{
    return entry->text ? g_bytes_get_size(entry->text) : entry->identity.size;
}

char *entry_peek(const struct entry *entry)
{
    return entry && entry->real && !entry->binary ? file_peek(entry->real, 4 * MIB) : NULL;
}

struct entry *plan_find(const Plan *plan, const char *path)
{
    return g_hash_table_lookup(plan->entries, path);
}

struct entry *plan_find_in(const Plan *plan, const struct component *component, const char *place)
{
    g_autofree char *path = path_join(component->directory, place);
    return plan_find(plan, path);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct entry *const *)a)->path, (*(struct entry *const *)b)->path);
}

GPtrArray *plan_entries(const Plan *plan, const struct component *component)
{
    GPtrArray *entries = g_ptr_array_new();
    GHashTableIter at;
    void *entry;
    for (g_hash_table_iter_init(&at, plan->entries); g_hash_table_iter_next(&at, NULL, &entry);)
        if (!component || ((struct entry *)entry)->component == component)
            g_ptr_array_add(entries, entry);
    g_ptr_array_sort(entries, compare_entries);
    return entries;
}

static gboolean lies_below(void *path, void *entry G_GNUC_UNUSED, void *directory)
{
    const char *rest = path_below(path, directory);
    return rest && *rest;
}

GPtrArray *plan_directories(const Plan *plan, const struct component *component, const GPtrArray *places)
{
    GPtrArray *directories = strings_new();
    EACH (const char, place, places) {
        g_autofree char *directory = path_join(component->directory, place);
        if (g_hash_table_find(plan->entries, lies_below, directory))
            strings_add(directories, directory);
    }
    return directories;
}

GPtrArray *plan_library_path(const Plan *plan)
{
    GPtrArray *path = strings_new();
    EACH (const struct component, component, plan->components) {
        if (!component->recipe)
            continue;
        g_autoptr(GPtrArray) directories = plan_directories(plan, component, component->recipe->library_directories);
        EACH (const char, directory, directories)
            strings_add_once(path, directory);
    }
    strings_sort(path);
    if (plan_component(plan, "system"))
        strings_add(path, SYSTEM_LIBRARY_DIRECTORY);
    return path;
}

static const Binary *binary_of(Plan *plan, const struct entry *entry)
{
    if (!entry->executable && !strstr(path_name(entry->path), ".so"))
        return NULL;
    void *binary;
    if (!g_hash_table_lookup_extended(plan->binaries, entry->real, NULL, &binary))
        g_hash_table_insert(plan->binaries, g_strdup(entry->real), binary = binary_read(entry->real));
    return binary;
}

static struct entry *insert(Plan *plan, const struct entry *model, const char *path)
{
    struct entry *entry = g_memdup2(model, sizeof *model);
    entry->path = g_strdup(path);
    entry->source = g_strdup(model->source);
    entry->real = g_strdup(model->real);
    entry->text = model->text ? g_bytes_ref(model->text) : NULL;
    entry->needs = model->needs ? g_ptr_array_ref(model->needs) : NULL;
    entry->binary = entry->real ? binary_of(plan, entry) : NULL;
    g_hash_table_replace(plan->entries, entry->path, entry);
    return entry;
}

static bool compare_bytes(const struct entry *a, const struct entry *b, bool *equal, struct error *err)
{
    *equal = identity_equal(&a->identity, &b->identity);
    if (*equal || a->text || a->identity.size != b->identity.size)
        return true;
    struct digest first, second;
    if (!digest_file(a->real, &first, err) || !digest_file(b->real, &second, err))
        return false;
    *equal = digest_equal(&first, &second);
    return true;
}

bool plan_add(Plan *plan, const struct entry *entry, struct error *err)
{
    const char *objection = path_objection(entry->path);
    if (objection)
        return fail(err, entry->source, "cannot pack %s: its path in the tree %s", entry->source, objection)
            || hint(err, "rename it, or leave it out with a recipe");

    struct entry *old = plan_find(plan, entry->path);
    if (!old || entry->rank > old->rank)
        insert(plan, entry, entry->path);
    else if (entry->rank == old->rank) {
        bool equal;
        if (!compare_bytes(old, entry, &equal, err))
            return false;
        if (!equal)
            return fail(err, entry->source, "two different files for %s: %s and %s", entry->path,
                        old->source ? old->source : "a generated one", entry->source)
                || hint(err, "merge only installs of one release, or remove the stale file");
        old->executable |= entry->executable;
    }
    return true;
}

bool plan_add_source(Plan *plan, struct component *component, const char *path, const char *source, const char *reason,
                     struct error *err)
{
    struct stat status;
    AUTO_CLOSE int fd = file_open(source, &status, err);
    if (fd < 0)
        return false;
    g_autofree char *real = path_real(source);
    if (!real)
        return fail_errno(err, source, "cannot resolve %s", source);
    const struct entry entry = {.path = (char *)path,
                                .component = component,
                                .reason = reason,
                                .executable = status.st_mode & S_IXUSR,
                                .source = (char *)source,
                                .real = real,
                                .identity = identity_of(&status)};
    return plan_add(plan, &entry, err);
}

struct entry *plan_add_name(Plan *plan, const struct entry *entry, const char *path, const char *reason)
{
    if (plan_find(plan, path) || path_objection(path))
        return NULL;
    struct entry *added = insert(plan, entry, path);
    added->reason = reason;
    return added;
}

struct entry *plan_add_text(Plan *plan, struct component *component, const char *path, const char *text,
                            bool executable, const char *reason)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    const struct entry model = {.component = component, .text = bytes, .executable = executable, .reason = reason};
    return insert(plan, &model, path);
}

void plan_add_generated(Plan *plan, const char *path, const char *text, bool executable)
{
    plan_add_text(plan, plan_add_component(plan, GENERATED_OWNER, NULL), path, text, executable, "written by gpuroot");
}

void plan_remove(Plan *plan, const struct entry *entry)
{
    g_hash_table_remove(plan->entries, entry->path);
}
