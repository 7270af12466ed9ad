#include "store/sysroot.h"

Sysroot *sysroot_open(const char *given, struct error *err)
{
    g_autoptr(Sysroot) sysroot = g_new0(Sysroot, 1);
    sysroot->lock = -1;
    struct stat status;
    if (stat(given, &status) != 0) {
        if (errno != ENOENT || strchr(given, '/') || strchr(given, '.'))
            return null_after(fail_errno(err, given, "cannot read %s", given));
        if (!(sysroot->stored = store_find(given, &sysroot->stored_id, err)))
            return NULL;
        sysroot->root = store_tree_path(&sysroot->stored_id);
    } else if (S_ISDIR(status.st_mode)) {
        sysroot->root = path_absolute(given);
    }

    sysroot->name = g_strdup(sysroot->stored ? sysroot->root : given);
    if (sysroot->root)
        sysroot->manifest = sysroot->own_manifest = manifest_read(sysroot->root, err);
    else if ((sysroot->archive = archive_load(given, err)))
        sysroot->manifest = sysroot->archive->manifest;
    return sysroot->manifest ? g_steal_pointer(&sysroot) : NULL;
}

bool sysroot_prepare(Sysroot *sysroot, enum scrutiny scrutiny, struct work *work, struct error *err)
{
    /* Other tools, and --link hard, leave a tree with other times. */
    if (!sysroot->archive && !sysroot->stored)
        return tree_check(sysroot->root, sysroot->manifest, scrutiny == CHECK_TIMES ? CHECK_SIZES : scrutiny, work,
                          NULL, err);
    const struct digest *id = sysroot->stored ? &sysroot->stored_id : &sysroot->manifest->id;
    if (!store_acquire(id, sysroot->archive, scrutiny, work, &sysroot->lock, err))
        return false;
    if (!sysroot->root)
        sysroot->root = store_tree_path(id);
    if (digest_equal(id, &sysroot->manifest->id))
        return true;
    manifest_free(sysroot->own_manifest); /* it was changed, and has just been restored */
    return (sysroot->manifest = sysroot->own_manifest = manifest_read(sysroot->root, err));
}

bool sysroot_verify(const Sysroot *sysroot, struct work *work, struct findings *findings, struct error *err)
{
    if (sysroot->archive)
        return archive_verify(sysroot->archive, work, findings, err);
    if (sysroot->stored && !digest_equal(&sysroot->stored_id, &sysroot->manifest->id))
        findings_add(findings, "changed", MANIFEST_NAME);
    return tree_check(sysroot->root, sysroot->manifest, CHECK_BYTES, work, findings, err);
}

void sysroot_close(Sysroot *sysroot)
{
    g_free(sysroot->name);
    g_free(sysroot->root);
    g_clear_pointer(&sysroot->archive, archive_unload);
    g_clear_pointer(&sysroot->own_manifest, manifest_free);
    close_descriptor(&sysroot->lock);
    g_free(sysroot);
}
