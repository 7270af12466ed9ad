#include "store/share.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

struct sharing {
    const char *root, *objects;
    GPtrArray *contents; /* each a list of the files that have it */
    GHashTable *lent;
};

bool share_is_sound(const char *path, const struct file *file)
{
    AUTO_ERROR struct error ignored = {0};
    struct stat status;
    struct digest actual;
    return lstat(path, &status) == 0 && status.st_mode == (S_IFREG | (file->executable ? 0555U : 0444U))
        && status.st_mtim.tv_sec == file_time(file) && status.st_mtim.tv_nsec == 0
        && digest_file(path, &actual, &ignored) && digest_equal(&actual, &file->digest);
}

/* The object may have been written to since its tree was checked, and must not spoil a new one. */
static bool is_sound(const char *object, const struct file *file)
{
    struct stat status;
    return lstat(object, &status) == 0 && status.st_uid == geteuid() && share_is_sound(object, file);
}

static char *object_path(const char *objects, const struct file *file)
{
    g_autofree char *time = file->time ? g_strdup_printf("-%" PRIu32, file->time) : g_strdup("");
    return g_strconcat(objects, "/", digest_hex(&file->digest).text, file->executable ? "x" : "", time, NULL);
}

bool share_link(const char *objects, const struct file *file, const char *path)
{
    g_autofree char *object = object_path(objects, file);
    struct stat status;
    return lstat(object, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid()
        && link(object, path) == 0;
}

/* One file cannot be hashed by two threads. */
static int large_first(const void *a, const void *b)
{
    const struct file *first = (*(GPtrArray *const *)a)->pdata[0];
    const struct file *second = (*(GPtrArray *const *)b)->pdata[0];
    return (first->size / MIB < second->size / MIB) - (first->size / MIB > second->size / MIB);
}

static bool share_task(void *data, size_t index, uint32_t worker, struct error *err)
{
    const struct sharing *sharing = data;
    const GPtrArray *names = sharing->contents->pdata[index];
    const struct file *first = names->pdata[0];
    g_autofree char *own = path_join(sharing->root, first->path);
    g_autofree char *object = object_path(sharing->objects, first);
    if (sharing->lent && g_hash_table_contains(sharing->lent, first))
        return is_sound(own, first) || fault(err, object, "%s was changed", object);
    if (link(own, object) == 0 || errno != EEXIST)
        return true;
    if (!is_sound(object, first)) {
        if (unlink(object) == 0 && link(own, object) != 0)
            errno = 0;
        return true;
    }
    g_autofree char *spare = g_strdup_printf("%s.link-%u", sharing->root, worker);
    EACH (const struct file, file, names) {
        g_autofree char *path = path_join(sharing->root, file->path);
        if (link(object, spare) != 0)
            break;
        (void)rename(spare, path);
        (void)unlink(spare);
    }
    return true;
}

bool share_files(const char *objects, const char *root, const Manifest *manifest, GHashTable *lent, struct work *work,
                 struct error *err)
{
    g_autoptr(GHashTable) by_content = g_hash_table_new(file_content_hash, file_content_equal);
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        if (file->size == 0)
            continue;
        GPtrArray *names = g_hash_table_lookup(by_content, file);
        if (!names) {
            g_ptr_array_add(contents, names = g_ptr_array_new());
            g_hash_table_insert(by_content, file, names);
        }
        g_ptr_array_add(names, file);
    }
    g_ptr_array_sort(contents, large_first);
    return directory_create(objects, err)
        && work_run(work, contents->len, share_task, &(struct sharing){root, objects, contents, lent}, err);
}

void share_forget_unused(const char *objects)
{
    g_autoptr(GPtrArray) paths = path_glob(objects, "*");
    EACH (const char, path, paths) {
        struct stat status;
        /* The store may be a directory in which the user keeps an objects/ of their own. */
        bool is_ours = text_matches(path_name(path), "\\A[0-9a-f]{64}x?(?:-\\d+)?\\z");
        if (is_ours && lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1)
            (void)unlink(path);
    }
}
