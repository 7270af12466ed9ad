#include "archive/decoder.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/work.h"

static void make_room(uint8_t **buffer, size_t *room, size_t size)
{
    if (size <= *room)
        return;
    g_free(*buffer);
    *room = MAX(size, 17 * MIB);
    *buffer = work_buffer_new(*room);
}

bool frame_fault(const struct frame *frame, const char *how, struct error *err)
{
    return fault(err, frame->path, "%s is damaged in the frame at byte %" PRIu64 ": %s", frame->path, frame->offset,
                 how)
        || hint(err, "copy it again from its source");
}

bool decoder_read(struct decoder *decoder, const struct frame *frame, struct error *err)
{
    make_room(&decoder->packed, &decoder->packed_room, frame->packed);
    return file_read_at(frame->fd, frame->path, decoder->packed, frame->packed, frame->offset, err);
}

/* Decompressing at once ignores the window, which streaming readers such as Bazel's do not (RFC 8878, 3.1.1.1). */
static bool has_large_window(const uint8_t *frame)
{
    bool single_segment = frame[4] & 0x20;
    return !single_segment && frame[5] > (MAX_WINDOW_LOG - 10) << 3;
}

bool decoder_check(struct decoder *decoder, const struct frame *frame, bool *intact, struct error *err)
{
    if (!decoder_read(decoder, frame, err))
        return false;
    struct digest digest = digest_of(decoder->packed, frame->packed);
    *intact = digest_equal(&digest, &frame->digest);
    return true;
}

bool decoder_decode(struct decoder *decoder, const struct frame *frame, bool *intact, struct error *err)
{
    if (!decoder_check(decoder, frame, intact, err))
        return false;
    if (read_u32(decoder->packed) != ZSTD_MAGICNUMBER || has_large_window(decoder->packed)
        || ZSTD_findFrameCompressedSize(decoder->packed, frame->packed) != frame->packed)
        return frame_fault(frame, "it is not one zstd frame within the limits", err);

    if (!decoder->context)
        decoder->context = ZSTD_createDCtx();
    make_room(&decoder->data, &decoder->data_room, frame->unpacked);
    size_t size = ZSTD_decompressDCtx(decoder->context, decoder->data, frame->unpacked, decoder->packed, frame->packed);
    return size == frame->unpacked
        || frame_fault(frame, ZSTD_isError(size) ? ZSTD_getErrorName(size) : "its size is not the index's", err);
}

void decoder_clear(struct decoder *decoder)
{
    ZSTD_freeDCtx(decoder->context);
    g_free(decoder->packed);
    g_free(decoder->data);
    *decoder = (struct decoder){0};
}
