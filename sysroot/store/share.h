/* Equal files of the store's trees are one file on the disk. Sharing only saves space, so what cannot be linked is
 * left as it is. */
#pragma once

#include "base/work.h"
#include "manifest/manifest.h"

/* `objects` is the directory of shared files, and `root` is a verified tree that is not yet in use. */
bool share_files(const char *objects, const char *root, const Manifest *manifest, GHashTable *lent, struct work *work,
                 struct error *err);
/* Makes `path` a link to the object for `file`, unchecked, if there is one. share_files() checks those whose content is
 * in `lent` (which may be NULL), and one that is not sound is a fault. */
bool share_link(const char *objects, const struct file *file, const char *path);
/* Forgets the contents that no tree has any longer. */
void share_forget_unused(const char *objects);
/* Whether `path` is `file` as the store unpacks it: its mode, its time and every byte. */
bool share_is_sound(const char *path, const struct file *file);
