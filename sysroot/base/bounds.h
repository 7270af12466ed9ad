/* The stated limits (docs/format.md). Input past one is refused before any real work is done. */
#pragma once

#include "base/base.h"

#define MAX_FILES 500000U
#define MAX_DEPTH 64U
#define MAX_PATH_BYTES 1024U
#define MAX_NAME_BYTES 255U
#define MAX_TREE_BYTES (MIB * MIB)
#define MAX_MANIFEST_BYTES (128 * MIB)
#define MAX_FRAME_BYTES (128 * MIB)
#define MAX_WINDOW_LOG 27
#define MAX_FRAMES (2 * MAX_FILES)
#define MAX_RECIPE_BYTES MIB
#define MAX_LOG_BYTES (256 * MIB)
#define MAX_THREADS 256U

/* Large files are read, checked and compressed in pieces of this size. */
#define PIECE_BYTES (16 * MIB)

/* Of the memory, offset and size of a write past the page cache. */
#define DIRECT_ALIGNMENT (64 * KIB)

/* Of all that one build unpacks from images and packages. */
#define MAX_UNPACKED_ENTRIES 1000000U
#define MAX_UNPACKED_BYTES ((uint64_t)256 << 30)
