#include "archive/index.h"

#include "base/bounds.h"

#include <zstd.h>

#define INDEX_VERSION 1U
#define FOOTER_MAGIC "GPUROOTI"
/* The skippable frame's magic and size, the encoder, and the count of frames. */
#define HEAD_BYTES (8 + ENCODER_BYTES + 4)
#define RECORD_BYTES 40U

uint32_t read_u32(const uint8_t *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_LE(value);
}

void append_u32(GByteArray *out, uint32_t value)
{
    uint32_t little = GUINT32_TO_LE(value);
    g_byte_array_append(out, (const uint8_t *)&little, sizeof little);
}

GBytes *index_encode(const GArray *frames, const char *encoder)
{
    uint32_t size = HEAD_BYTES + frames->len * RECORD_BYTES + INDEX_FOOTER_BYTES;
    GByteArray *out = g_byte_array_sized_new(size);
    append_u32(out, INDEX_FRAME_MAGIC);
    append_u32(out, size - 8);
    char name[ENCODER_BYTES] = {0};
    g_strlcpy(name, encoder, sizeof name);
    g_byte_array_append(out, (const uint8_t *)name, sizeof name);
    append_u32(out, frames->len);
    for (guint i = 0; i < frames->len; i++) {
        const struct frame *frame = &g_array_index(frames, struct frame, i);
        append_u32(out, frame->packed);
        append_u32(out, frame->unpacked);
        g_byte_array_append(out, frame->digest.bytes, sizeof frame->digest);
    }
    append_u32(out, size);
    append_u32(out, INDEX_VERSION);
    struct digest checksum = digest_of(out->data, out->len);
    g_byte_array_append(out, checksum.bytes, sizeof checksum);
    g_byte_array_append(out, (const uint8_t *)FOOTER_MAGIC, 8);
    return g_byte_array_free_to_bytes(out);
}

uint64_t index_size_from_footer(const uint8_t footer[INDEX_FOOTER_BYTES])
{
    return memcmp(footer + 40, FOOTER_MAGIC, 8) == 0 ? MAX(read_u32(footer), 1) : 0;
}

static GArray *damaged(struct error *err, const char *origin, const char *how)
{
    return null_after(fault(err, origin, "the frame index of %s is damaged: %s", origin, how)
                      || hint(err, "copy it again from its source"));
}

GArray *index_decode(GBytes *index, const char *origin, struct error *err)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(index, &size);
    if (size < 8 + INDEX_FOOTER_BYTES || index_size_from_footer(data + size - INDEX_FOOTER_BYTES) != size)
        return damaged(err, origin, "its size is wrong");
    const uint8_t *footer = data + size - INDEX_FOOTER_BYTES;
    struct digest checksum = digest_of(data, size - 40);
    if (!digest_equal(&checksum, footer + 8))
        return damaged(err, origin, "its checksum is wrong");
    uint32_t version = read_u32(footer + 4);
    if (version > INDEX_VERSION)
        return null_after(fail(err, origin, "%s has an index of version %u, and this gpuroot reads up to version %u",
                               origin, version, INDEX_VERSION)
                          || hint(err, "use a newer gpuroot"));

    uint64_t count = size < HEAD_BYTES + INDEX_FOOTER_BYTES ? 0 : read_u32(data + HEAD_BYTES - 4);
    if (version == 0 || count == 0 || count > MAX_FRAMES
        || size != HEAD_BYTES + count * RECORD_BYTES + INDEX_FOOTER_BYTES || read_u32(data) != INDEX_FRAME_MAGIC
        || read_u32(data + 4) != size - 8)
        return damaged(err, origin, "its header is wrong");

    g_autoptr(GArray) frames = g_array_sized_new(FALSE, FALSE, sizeof(struct frame), (guint)count);
    struct frame frame = {.fd = -1};
    for (const uint8_t *record = data + HEAD_BYTES; record < footer; record += RECORD_BYTES) {
        frame.offset += frame.packed;
        frame.start += frame.unpacked;
        frame.packed = read_u32(record);
        frame.unpacked = read_u32(record + 4);
        memcpy(&frame.digest, record + 8, sizeof frame.digest);
        if (frame.unpacked == 0 || frame.unpacked > MAX_FRAME_BYTES || frame.packed < 9
            || frame.packed > ZSTD_compressBound(frame.unpacked))
            return damaged(err, origin, "a frame is empty or passes the limit of 128 MiB");
        g_array_append_val(frames, frame);
    }
    return g_steal_pointer(&frames);
}

char *index_encoder(GBytes *index)
{
    return g_strndup((const char *)g_bytes_get_data(index, NULL) + 8, ENCODER_BYTES);
}

uint64_t frames_packed_size(const GArray *frames)
{
    uint64_t size = 0;
    for (guint i = 0; i < frames->len; i++)
        size += g_array_index(frames, struct frame, i).packed;
    return size;
}
