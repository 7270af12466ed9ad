/* Unpacking without writing the large files that the store has already. The cache remembers which frames have been seen
 * to decode to which file, so a later archive's copy of them need only be hashed. */
#pragma once

#include "archive/archive.h"

/* archive_unpack() of a read-only tree that shares its files with the store's other trees. */
bool loans_unpack(const Archive *archive, const char *root, struct work *work, struct error *err);
