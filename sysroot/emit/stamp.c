#include "emit/stamp.h"

#include "manifest/manifest.h"

/* Sizes alone then tell compilers apart even where a copy has lost the times. A shell reads no further than exec. */
#define MOST_PADDING 16384U
/* Times stay after 1980, for zip and FAT. */
#define MOST_SECONDS_EARLIER 600000000U

static uint32_t number_of(const struct digest *digest)
{
    return (uint32_t)digest->bytes[0] << 24 | (uint32_t)digest->bytes[1] << 16 | (uint32_t)digest->bytes[2] << 8
        | digest->bytes[3];
}

static void add_entry(Hasher *hasher, const struct entry *entry)
{
    hasher_add(hasher, entry->path, strlen(entry->path) + 1);
    hasher_add(hasher, &entry->digest, sizeof entry->digest);
}

/* Of `entries` and the system libraries that they load. */
static struct digest digest_with_libraries(const Plan *plan, const GPtrArray *entries)
{
    g_autoptr(Hasher) hasher = hasher_new();
    EACH (const struct entry, entry, entries)
        add_entry(hasher, entry);
    g_autoptr(GPtrArray) libraries = plan_system_libraries(plan, entries);
    EACH (const char, path, libraries)
        add_entry(hasher, plan_find(plan, path));
    return hasher_finish(hasher);
}

static bool is_the_hosts(const struct entry *entry)
{
    if (same(entry->component->name, HOST_OWNER))
        return true;
    return same(entry->component->name, GENERATED_OWNER) && path_below(entry->path, HELPER_DIRECTORY);
}

/* A recipe's wrapper starts its own library's programs, with the libraries that that needs. */
static bool is_used_by(const struct entry *entry, const struct entry *wrapper)
{
    if (entry->component != wrapper->component || entry->alias || path_below(entry->path, WRAPPER_DIRECTORY))
        return false;
    if (!wrapper->library || !entry->library)
        return !wrapper->library;
    return entry->library == wrapper->library || strings_contain(wrapper->library->needs, entry->library->name);
}

/* `wrapper` is NULL for the host's. */
static struct digest digest_of_compiler(const Plan *plan, const GPtrArray *entries, const struct entry *wrapper)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    EACH (struct entry, entry, entries)
        if (is_the_hosts(entry) || (wrapper && is_used_by(entry, wrapper)))
            g_ptr_array_add(own, entry);
    return digest_with_libraries(plan, own);
}

static void stamp_text(struct entry *wrapper, const struct digest *compiler)
{
    GString *text = g_string_new_len(g_bytes_get_data(wrapper->text, NULL), (gssize)g_bytes_get_size(wrapper->text));
    g_autofree char *padding = g_strnfill(number_of(compiler) % MOST_PADDING, ' ');
    g_string_append_printf(text, "\n# For compiler caches, which go by this file's bytes or size: %s%s\n",
                           digest_hex(compiler).text, padding);
    g_bytes_unref(wrapper->text);
    wrapper->text = g_string_free_to_bytes(text);
    wrapper->digest = digest_of_bytes(wrapper->text);
}

static void add_digest(const Plan *plan, const struct component *component, const char *place, GHashTable *digests)
{
    struct entry *entry = plan_find_in(plan, component, place);
    if (entry)
        g_hash_table_add(digests, &entry->digest);
}

/* Every name of the same bytes gets the time, so that they can stay hardlinks. */
static void stamp_times(const Plan *plan, const GPtrArray *entries)
{
    g_autoptr(GHashTable) drivers = g_hash_table_new(digest_hash, digest_equal);
    EACH (const struct component, component, plan->components) {
        if (!component->recipe)
            continue;
        EACH (const struct wrapper, wrapper, component->recipe->wrappers)
            add_digest(plan, component, wrapper->program, drivers);
        if (component->recipe->proof)
            EACH (const char, place, component->recipe->proof->entry_points)
                add_digest(plan, component, place, drivers);
    }
    g_autoptr(Hasher) hasher = hasher_new();
    EACH (struct entry, entry, entries) {
        add_entry(hasher, entry);
        if (path_below(entry->path, WRAPPER_DIRECTORY))
            g_hash_table_add(drivers, &entry->digest);
    }
    struct digest tree = hasher_finish(hasher);
    EACH (struct entry, entry, entries)
        if (g_hash_table_contains(drivers, &entry->digest))
            entry->time = TREE_TIME - 1 - number_of(&tree) % MOST_SECONDS_EARLIER;
}

void emit_stamps(Plan *plan)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    struct digest host = digest_of_compiler(plan, entries, NULL);
    EACH (struct entry, entry, entries) {
        if (!path_below(entry->path, WRAPPER_DIRECTORY))
            continue;
        struct digest compiler = entry->component->recipe ? digest_of_compiler(plan, entries, entry) : host;
        stamp_text(entry, &compiler);
    }
    stamp_times(plan, entries);
}
