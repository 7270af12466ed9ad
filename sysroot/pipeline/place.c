#include "pipeline/place.h"

#include "base/work.h"

static bool link_source(const struct entry *entry, const char *path, mode_t mode)
{
    struct stat status;
    return stat(entry->file, &status) == 0 && (status.st_mode & 07777) == mode && link(entry->file, path) == 0;
}

bool tree_place(const Plan *plan, const char *root, bool link_sources, struct placed *placed, struct error *err)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    g_autoptr(GHashTable) copies = g_hash_table_new_full(identity_hash, identity_equal, NULL, g_free);
    EACH (struct entry, entry, entries) {
        g_autofree char *path = path_join(root, entry->path);
        mode_t mode = entry->executable ? 0755 : 0644;
        if (!work_may_continue(err) || !directory_create_parent(path, err))
            return false;
        if (entry->text) {
            if (!file_write(path, g_bytes_get_data(entry->text, NULL), g_bytes_get_size(entry->text), mode, err))
                return false;
            continue;
        }
        if (link_sources && link_source(entry, path, mode)) {
            placed->linked++;
            continue;
        }
        struct stat status;
        const char *copy = g_hash_table_lookup(copies, &entry->identity);
        bool shared = copy && stat(copy, &status) == 0 && (status.st_mode & 0777) == mode && link(copy, path) == 0;
        if (!shared && !file_copy(entry->file, path, mode, err))
            return false;
        g_hash_table_insert(copies, &entry->identity, g_steal_pointer(&path));
        placed->copied++;
    }
    return true;
}
