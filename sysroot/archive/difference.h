/* A fine delta's differences: a frame's content, compressed against the like part of the old archive. The far side gets
 * the frame back by compressing that content again, which takes an encoder that gives the same bytes. */
#pragma once

#include "archive/archive.h"

/* Of the old archive's content that one difference may refer to. */
#define MOST_BASE_BYTES (112 * MIB)

struct difference {
    uint32_t first, count; /* frames of the old archive */
    uint32_t level;        /* that gives the new frame's bytes */
    uint32_t size;         /* 0 where a frame has no difference */
    uint64_t offset;       /* in their file */
};

struct differences {
    const Archive *old;
    GArray *frames;           /* of the new archive */
    struct difference *items; /* one for each */
    int fd;                   /* of the file that holds them */
    const char *path;
};

/* Writes one for each frame that `wanted` flags, where that is possible and smaller than the frame. */
bool differences_make(const struct differences *differences, const Archive *new, const uint8_t *wanted,
                      struct work *work, struct error *err);
/* Writes their frames to the file `fd`, and points the frames there. `encoder` made the new archive. */
bool differences_apply(const struct differences *differences, const char *encoder, int fd, const char *path,
                       struct work *work, struct error *err);
