/* Writing an archive: frames are made on all threads and written in order, in bounded memory. */
#pragma once

#include "archive/encoder.h"
#include "archive/history.h"
#include "base/work.h"
#include "manifest/manifest.h"

/* Chosen by the sweep in docs/performance.md. */
#define DEFAULT_LEVEL 1

/* Where the files' bytes come from. `read` gives one whole piece, of PIECE_BYTES unless it is the last, and is called
 * from any thread. */
struct content {
    bool (*read)(const void *data, const struct file *file, uint64_t offset, void *buffer, struct error *err);
    const void *data;
};

/* Sets the ID and the encoder, which together fix the archive's bytes. */
void packed_init(struct packed *packed, const Manifest *manifest, int level);
/* Writes the new file `path`, copying frames from the archives that `cache` (which may be NULL) remembers. */
bool archive_pack(const struct content *content, const Manifest *manifest, int level, const char *cache,
                  const char *path, struct work *work, struct packed *packed, struct error *err);
