/* An archive's frames, and the index that lists them in a skippable frame at its end (docs/format.md). */
#pragma once

#include "base/digest.h"

#define INDEX_FRAME_MAGIC 0x184D2A5AU
#define INDEX_FOOTER_BYTES 48U
#define ENCODER_BYTES 64U

struct frame {
    uint32_t packed, unpacked;
    struct digest digest; /* of the packed bytes */
    uint64_t start;       /* in the tar stream */

    /* Where the packed bytes are. A patched archive is read from two files before it is written. */
    int fd;
    const char *path;
    uint64_t offset;
};

GBytes *index_encode(const GArray *frames, const char *encoder);
/* The size of the index that ends in these bytes; 0 if they are not a footer. */
uint64_t index_size_from_footer(const uint8_t footer[INDEX_FOOTER_BYTES]);
/* The frames, with offsets as if they followed each other from the start of one file. */
GArray *index_decode(GBytes *index, const char *origin, struct error *err);
/* The encoder that a decoded index names. */
char *index_encoder(GBytes *index);
/* The bytes that they take up. */
uint64_t frames_packed_size(const GArray *frames);

uint32_t read_u32(const uint8_t *bytes);
void append_u32(GByteArray *out, uint32_t value);
