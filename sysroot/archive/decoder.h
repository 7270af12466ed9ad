/* One thread's means to read, check and decompress frames. */
#pragma once

#include "archive/index.h"

#include <zstd.h>

/* Starts as all zeros. */
struct decoder {
    ZSTD_DCtx *context;
    uint8_t *packed, *data;
    size_t packed_room, data_room;
};

/* Leaves the frame's packed bytes in `decoder->packed`, unchecked. */
bool decoder_read(struct decoder *decoder, const struct frame *frame, struct error *err);
/* Compares them with the index. */
bool decoder_check(struct decoder *decoder, const struct frame *frame, bool *intact, struct error *err);
/* Leaves the frame's content in `decoder->data`. A frame that decompresses but has the wrong digest succeeds with
 * `*intact` false, so that the caller can go on to name the file that it spoils. */
bool decoder_decode(struct decoder *decoder, const struct frame *frame, bool *intact, struct error *err);
/* The fault for such a frame. Always false. */
bool frame_fault(const struct frame *frame, const char *how, struct error *err);
void decoder_clear(struct decoder *decoder);
#define AUTO_DECODER __attribute__((cleanup(decoder_clear)))
