#include "store/loans.h"

#include "base/cache.h"
#include "store/share.h"
#include "store/store.h"

#define MOST_REMEMBERED 20000U

struct loans {
    const char *objects;
    GHashTable *proved; /* digests, as `struct lender` gives them */
    GByteArray *asked;  /* the same, of this archive */
    GHashTable *lent;   /* files */
};

static bool lend(void *data, const struct file *file, const struct digest *frames, const char *path)
{
    struct loans *loans = data;
    g_byte_array_append(loans->asked, frames->bytes, sizeof *frames);
    if (!g_hash_table_remove(loans->proved, frames) || !share_link(loans->objects, file, path))
        return false;
    g_hash_table_add(loans->lent, (void *)file);
    return true;
}

static void remember(const char *path, const struct loans *loans)
{
    GHashTableIter at;
    void *digest;
    g_hash_table_iter_init(&at, loans->proved);
    while (loans->asked->len < MOST_REMEMBERED * sizeof(struct digest) && g_hash_table_iter_next(&at, &digest, NULL))
        g_byte_array_append(loans->asked, digest, sizeof(struct digest));
    cache_save(path, loans->asked->data, loans->asked->len);
}

bool loans_unpack(const Archive *archive, const char *root, struct work *work, struct error *err)
{
    g_autofree char *objects = store_path("objects");
    g_autofree char *directory = store_path("cache/frames-1");
    g_autofree char *path = cache_path(directory, "");
    g_autoptr(GBytes) known = cache_load(path);
    g_autoptr(GHashTable) proved = g_hash_table_new(digest_hash, digest_equal);
    size_t size = 0;
    const struct digest *digests = known ? g_bytes_get_data(known, &size) : NULL;
    for (size_t i = 0; i < size / sizeof *digests; i++)
        g_hash_table_add(proved, (void *)&digests[i]);

    g_autoptr(GByteArray) asked = g_byte_array_new();
    g_autoptr(GHashTable) lent = g_hash_table_new(file_content_hash, file_content_equal);
    struct loans loans = {objects, proved, asked, lent};
    if (!archive_unpack_with(archive, root, &(struct lender){lend, &loans}, work, err))
        return false;
    if (asked->len)
        remember(path, &loans);
    if (share_files(objects, root, archive->manifest, lent, work, err))
        return true;
    if (err->status != STATUS_FAULT)
        return false;
    /* Something that was lent had been changed. */
    error_clear(err);
    remove_tree(root);
    return archive_unpack(archive, root, true, work, err)
        && share_files(objects, root, archive->manifest, NULL, work, err);
}
