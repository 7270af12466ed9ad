/* The store: a cache of unpacked trees by ID, safe to delete and to share between processes and machines.
 *
 *     trees/ID/     read-only files
 *     objects/      a hardlink of each, by content, through which trees share equal files
 *     locks/ID      byte 0 is held to unpack or remove the tree, byte 1 while it is in use; its time is the last use
 *     uses/, pins/  see uses.h
 *     cache/        hashes and frames of earlier builds */
#pragma once

#include "archive/archive.h"
#include "manifest/tree.h"

enum { BYTE_CHANGING, BYTE_IN_USE };

/* A path inside the store; "" for the store itself. */
char *store_path(const char *relative);
char *store_tree_path(const struct digest *id);
/* The descriptor of a tree's lock file, or -1. */
int store_open_lock(const struct digest *id, struct error *err);
/* Whether that descriptor is one of a user who may write in the store. */
bool store_can_change(int lock);
/* A store that does not exist yet can be read. */
bool store_check_readable(struct error *err);
/* The ID of the one tree that starts with `prefix`. */
bool store_find(const char *prefix, struct digest *id, struct error *err);

/* Makes sure that the store has a sound tree of `archive`. `*lock` keeps the tree in use until it is closed. */
bool store_acquire(const Archive *archive, enum scrutiny scrutiny, struct work *work, int *lock, struct error *err);
/* The same for a tree that the store has had, giving its manifest. The archive that it came from is used if it is
 * needed and still there. */
Manifest *store_acquire_by_id(const struct digest *id, enum scrutiny scrutiny, struct work *work, int *lock,
                              struct error *err);
