#include "store/collect.h"

#include "base/lock.h"
#include "base/staging.h"
#include "store/share.h"
#include "store/store.h"
#include "store/uses.h"

#define DAY 86400

static void stored_free(void *data)
{
    g_clear_pointer(&((struct stored *)data)->manifest, manifest_free);
    g_free(data);
}

static int latest_first(const void *a, const void *b)
{
    int64_t first = (*(struct stored *const *)a)->used, second = (*(struct stored *const *)b)->used;
    return (first < second) - (first > second);
}

GPtrArray *store_list(struct error *err)
{
    if (!store_check_readable(err))
        return NULL;
    GPtrArray *trees = g_ptr_array_new_with_free_func(stored_free);
    g_autofree char *directory = store_path("trees");
    g_autoptr(GPtrArray) roots = path_glob(directory, "*");
    EACH (const char, root, roots) {
        struct stored tree = {0};
        if (!digest_parse(path_name(root), &tree.id))
            continue;
        AUTO_ERROR struct error ignored = {0};
        tree.manifest = manifest_read(root, &ignored);
        AUTO_CLOSE int lock = store_open_lock(&tree.id, &ignored);
        struct stat status;
        struct flock range = {.l_type = F_WRLCK, .l_start = BYTE_IN_USE, .l_len = 1};
        tree.used = lock >= 0 && fstat(lock, &status) == 0 ? status.st_mtim.tv_sec : 0;
        struct uses uses = uses_of(&tree.id);
        tree.used = MAX(tree.used, uses.by_others);
        tree.used_elsewhere = uses.on_other_machines;
        tree.pinned = pin_is_set(&tree.id);
        tree.in_use = lock >= 0 && fcntl(lock, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
        g_ptr_array_add(trees, g_memdup2(&tree, sizeof tree));
    }
    g_ptr_array_sort(trees, latest_first);
    return trees;
}

static bool remove_unless_used(struct stored *tree, struct error *err)
{
    g_autofree char *root = store_tree_path(&tree->id);
    AUTO_CLOSE int lock = store_open_lock(&tree->id, err);
    if (lock < 0)
        return false;
    if (!store_can_change(lock))
        return fail(err, root, "cannot remove %s: the store is not yours to write", root);
    tree->in_use = !lock_byte(lock, BYTE_IN_USE, LOCK_EXCLUSIVE, false);
    tree->pinned = pin_is_set(&tree->id); /* whoever pins holds the lock meanwhile */
    if (tree->in_use || tree->pinned)
        return true;
    if (!staging_discard(root))
        return fail_errno(err, root, "cannot remove %s", root);
    tree->removed = true;
    uses_forget(&tree->id);
    return true;
}

/* The bytes that the tree has and the kept ones have not. */
static uint64_t added_size(const Manifest *manifest, GHashTable *kept)
{
    g_autoptr(GHashTable) own = g_hash_table_new(file_content_hash, file_content_equal);
    uint64_t size = 0;
    for (size_t i = 0; i < manifest->count; i++)
        if (!g_hash_table_contains(kept, &manifest->files[i]) && g_hash_table_add(own, &manifest->files[i]))
            size += manifest->files[i].size;
    return size;
}

static void keep(const Manifest *manifest, GHashTable *kept, uint64_t *size)
{
    *size += manifest ? added_size(manifest, kept) : 0;
    for (size_t i = 0; manifest && i < manifest->count; i++)
        g_hash_table_add(kept, &manifest->files[i]);
}

bool store_collect(GPtrArray *trees, uint64_t max_age, uint64_t max_size, struct error *err)
{
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    g_autoptr(GHashTable) kept = g_hash_table_new(file_content_hash, file_content_equal);
    uint64_t size = 0;
    EACH (const struct stored, tree, trees)
        if (tree->pinned || tree->in_use)
            keep(tree->manifest, kept, &size);
    EACH (struct stored, tree, trees) {
        uint64_t size_with_it = size + (tree->manifest ? added_size(tree->manifest, kept) : 0);
        bool old = (uint64_t)MAX(now - tree->used, 0) >= max_age;
        bool too_much = size_with_it > max_size && now - tree->used_elsewhere > DAY;
        if ((old || too_much) && !remove_unless_used(tree, err))
            return false;
        if (!tree->removed)
            keep(tree->manifest, kept, &size);
    }
    EACH_STRING (name, LIST("trees", "scratch")) {
        g_autofree char *directory = store_path(name);
        staging_sweep_abandoned(directory);
    }
    g_autofree char *objects = store_path("objects");
    share_forget_unused(objects);
    return true;
}
