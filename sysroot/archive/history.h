/* What is remembered of earlier archives, so that a build can copy their frames or leave one as it is. */
#pragma once

#include "archive/index.h"

/* A frame as it was written. */
struct known_frame {
    struct digest key; /* of its content: see layout.h */
    struct digest digest;
    uint64_t offset, mark; /* the mark is a cheap checksum of the packed bytes */
    uint32_t packed, unpacked;
};

/* An archive as it was written. */
struct packed {
    struct digest id, sha256;
    uint64_t size;
    char encoder[ENCODER_BYTES];
    GArray *frames;  /* known_frame */
    uint32_t reused; /* of those */
};

void packed_clear(struct packed *packed);
#define AUTO_PACKED __attribute__((cleanup(packed_clear)))

/* Remembers that the archive at the absolute `path` is `packed`. */
void history_record(const char *cache, const char *path, const struct packed *packed);
/* Whether `path` is still, untouched, the archive of `packed->id` and `packed->encoder`. If so, fills in the rest. */
bool history_is_current(const char *cache, const char *path, struct packed *packed);

typedef struct history History;
/* The frames of the latest archives of this encoder. `cache` may be NULL, for none. */
History *history_load(const char *cache, const char *encoder);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
/* Reads the frame with the key `frame->key` into `buffer` and fills in `frame`, if it is known and still intact. */
bool history_fetch(const History *history, struct known_frame *frame, void *buffer, size_t room);
