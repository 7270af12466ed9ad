#include "archive/stream.h"

#include "archive/decoder.h"
#include "base/bounds.h"

#include <archive.h>
#include <archive_entry.h>
#include <zstd_errors.h>

struct stream {
    const Archive *archive;
    uint64_t budget;
    uint64_t position;   /* of the next byte to be produced */
    const uint8_t *last; /* the bytes produced last */
    size_t last_size;
    struct error failure; /* met inside one of libarchive's callbacks */
    struct archive *tar;
    char *path, *target;
    struct decoder decoder;

    /* With an index. */
    guint next_frame, handed_over_until;
    const struct frame *spoiled;

    /* Without. */
    ZSTD_inBuffer input;
    uint64_t input_offset;
    bool inside_frame;
};

Stream *stream_new(const Archive *archive, uint64_t budget)
{
    Stream *stream = g_new0(Stream, 1);
    stream->archive = archive;
    stream->budget = budget;
    return stream;
}

void stream_free(Stream *stream)
{
    archive_read_free(stream->tar);
    decoder_clear(&stream->decoder);
    error_clear(&stream->failure);
    g_free(stream->path);
    g_free(stream->target);
    g_free(stream);
}

static bool damaged(const Stream *stream, const char *how, struct error *err)
{
    const char *path = stream->archive->path;
    return fault(err, path, "%s is damaged%s%s: %s", path, stream->path ? " at or after " : "",
                 stream->path ? stream->path : "", how)
        || hint(err, "copy it again from its source");
}

static bool read_frame(Stream *stream, size_t *size, struct error *err)
{
    const GArray *frames = stream->archive->frames;
    if (stream->next_frame == frames->len)
        return true;
    const struct frame *frame = &g_array_index(frames, struct frame, stream->next_frame++);
    bool intact;
    if (!decoder_decode(&stream->decoder, frame, &intact, err)) {
        if (stream->path && err->status == STATUS_FAULT)
            (void)hint(err, "the frame holds %s or the files after it; copy the archive again", stream->path);
        return false;
    }
    if (!intact && !stream->spoiled)
        stream->spoiled = frame;
    *size = frame->unpacked;
    return true;
}

/* An index that was not found from the end of the file has lost its footer. */
static bool check_frame_start(const Stream *stream, struct error *err)
{
    const Archive *archive = stream->archive;
    if (archive->pipe)
        return true;
    uint64_t offset = stream->input_offset - (stream->input.size - stream->input.pos);
    uint8_t magic[4] = {0};
    if (archive->identity.size - offset >= sizeof magic
        && !file_read_at(archive->fd, archive->path, magic, sizeof magic, offset, err))
        return false;
    return read_u32(magic) != INDEX_FRAME_MAGIC || damaged(stream, "its index is truncated or changed", err);
}

static bool read_pipe(Stream *stream, size_t *count, struct error *err)
{
    const Archive *archive = stream->archive;
    GByteArray *start = archive->pipe->start;
    uint8_t *buffer = stream->decoder.packed;
    if (stream->input_offset < start->len) {
        *count = MIN(stream->decoder.packed_room, start->len - stream->input_offset);
        memcpy(buffer, start->data + stream->input_offset, *count);
        return true;
    }
    ssize_t got = read(STDIN_FILENO, buffer, stream->decoder.packed_room);
    if (got < 0)
        return fail_errno(err, NULL, "cannot read %s", archive->path);
    *count = (size_t)got;
    archive->pipe->drained = got == 0;
    if (!archive->manifest)
        g_byte_array_append(start, buffer, (guint)got);
    return start->len <= stream->budget || damaged(stream, "it does not start with a manifest", err);
}

static bool refill(Stream *stream, struct error *err)
{
    const Archive *archive = stream->archive;
    struct decoder *decoder = &stream->decoder;
    size_t count = MIN(decoder->packed_room, archive->identity.size - stream->input_offset);
    bool filled = archive->pipe
        ? read_pipe(stream, &count, err)
        : file_read_at(archive->fd, archive->path, decoder->packed, count, stream->input_offset, err);
    stream->input = (ZSTD_inBuffer){decoder->packed, filled ? count : 0, 0};
    stream->input_offset += stream->input.size;
    return filled;
}

static bool read_plain(Stream *stream, size_t *size, struct error *err)
{
    struct decoder *decoder = &stream->decoder;
    if (!decoder->context) {
        *decoder = (struct decoder){ZSTD_createDCtx(), g_malloc(MIB), g_malloc(MIB), MIB, MIB};
        ZSTD_DCtx_setParameter(decoder->context, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    }
    ZSTD_outBuffer output = {decoder->data, decoder->data_room, 0};
    while (output.pos == 0) {
        if (stream->input.pos == stream->input.size && !refill(stream, err))
            return false;
        bool exhausted = stream->input.size == 0;
        if (!stream->inside_frame && (exhausted || !check_frame_start(stream, err)))
            return exhausted;
        size_t result = ZSTD_decompressStream(decoder->context, &output, &stream->input);
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return fail(err, NULL, "out of memory");
        if (ZSTD_isError(result))
            return damaged(stream, ZSTD_getErrorName(result), err);
        stream->inside_frame = result != 0;
        if (exhausted && output.pos == 0 && stream->inside_frame)
            return damaged(stream, "it is truncated", err);
    }
    *size = output.pos;
    return true;
}

bool stream_read(Stream *stream, const void **data, size_t *size, struct error *err)
{
    *size = 0;
    if (!work_may_continue(err) || !(stream->archive->frames ? read_frame : read_plain)(stream, size, err))
        return false;
    *data = stream->last = stream->decoder.data;
    stream->last_size = *size;
    stream->position += *size;
    return stream->position <= stream->budget || damaged(stream, "it holds more data than its manifest lists", err);
}

bool stream_is_sound(const Stream *stream, struct error *err)
{
    return !stream->spoiled || frame_fault(stream->spoiled, "its SHA-256 is not the index's", err);
}

static la_ssize_t on_read(struct archive *tar G_GNUC_UNUSED, void *self, const void **data)
{
    Stream *stream = self;
    size_t size;
    return stream_read(stream, data, &size, &stream->failure) ? (la_ssize_t)size : -1;
}

static la_int64_t on_skip(struct archive *tar G_GNUC_UNUSED, void *self, la_int64_t most)
{
    Stream *stream = self;
    uint64_t skipped = 0;
    for (; stream->next_frame < stream->handed_over_until; stream->next_frame++) {
        uint32_t size = g_array_index(stream->archive->frames, struct frame, stream->next_frame).unpacked;
        if (skipped + size > (uint64_t)most)
            break;
        skipped += size;
    }
    stream->position += skipped;
    return (la_int64_t)skipped;
}

static bool tar_failure(Stream *stream, struct error *err)
{
    if (stream->failure.message) {
        error_move(err, &stream->failure);
        return false;
    }
    const char *why = archive_error_string(stream->tar);
    return damaged(stream, why ? why : "its tar structure is broken", err);
}

static bool all_zero(const uint8_t *data, size_t size)
{
    return size == 0 || (data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
}

/* Some tools read on past the end marker, and must find nothing that we did not check. */
static bool check_tail(Stream *stream, struct error *err)
{
    uint64_t unread = stream->position - (uint64_t)archive_filter_bytes(stream->tar, 0);
    size_t size = MIN(unread, stream->last_size);
    const void *data = size ? stream->last + stream->last_size - size : NULL;
    do {
        if (!all_zero(data, size))
            return damaged(stream, "data follows the end of the tar stream", err);
        if (!stream_read(stream, &data, &size, err))
            return false;
    } while (size > 0);
    return true;
}

static char *bare_name(const char *name)
{
    if (!name)
        return NULL;
    char *bare = g_strdup(g_str_has_prefix(name, "./") ? name + 2 : (same(name, ".") ? "" : name));
    if (*bare && bare[1] && g_str_has_suffix(bare, "/"))
        bare[strlen(bare) - 1] = '\0';
    return bare;
}

static const char *objection_to(struct archive_entry *entry)
{
    mode_t type = archive_entry_filetype(entry);
    if (type == AE_IFLNK)
        return "a symbolic link";
    if (archive_entry_perm(entry) & 07022)
        return "setuid, setgid, sticky or writable by others";
    if (archive_entry_hardlink(entry))
        return archive_entry_size(entry) > 0 ? "a hardlink with content of its own" : NULL;
    if (type != AE_IFREG && type != AE_IFDIR)
        return "a device, FIFO or socket";
    if (archive_entry_sparse_count(entry) || archive_entry_xattr_count(entry) || archive_entry_acl_types(entry))
        return "sparse, or has extended attributes";
    return archive_entry_size(entry) < 0 ? "of negative size" : NULL;
}

bool stream_next_member(Stream *stream, struct member *member, struct error *err)
{
    if (!stream->tar) {
        stream->tar = archive_read_new();
        archive_read_support_format_tar(stream->tar);
        if (archive_read_open2(stream->tar, stream, NULL, on_read, on_skip, NULL) != ARCHIVE_OK)
            return tar_failure(stream, err);
    }
    struct archive_entry *entry;
    int result = archive_read_next_header(stream->tar, &entry);
    *member = (struct member){.kind = MEMBER_END, .path = ""};
    if (result == ARCHIVE_EOF && !stream->failure.message)
        return check_tail(stream, err);
    /* A warning is for a pax name that the C locale cannot spell; its bytes are still given. */
    if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) || !archive_entry_pathname(entry))
        return tar_failure(stream, err);

    g_free(stream->path);
    g_free(stream->target);
    member->path = stream->path = bare_name(archive_entry_pathname(entry));
    member->target = stream->target = bare_name(archive_entry_hardlink(entry));
    const char *objection = objection_to(entry);
    if (objection)
        return fault(err, stream->archive->path, "%s is refused: its entry %s is %s", stream->archive->path,
                     member->path, objection);
    bool directory = archive_entry_filetype(entry) == AE_IFDIR;
    member->kind = member->target ? MEMBER_HARDLINK : (directory ? MEMBER_DIRECTORY : MEMBER_FILE);
    member->size = (uint64_t)archive_entry_size(entry);
    member->executable = archive_entry_perm(entry) & S_IXUSR;
    return true;
}

bool stream_read_member(Stream *stream, const void **data, size_t *size, struct error *err)
{
    la_int64_t offset;
    int result = archive_read_data_block(stream->tar, data, size, &offset);
    if (result == ARCHIVE_EOF)
        *size = 0;
    return result == ARCHIVE_OK || result == ARCHIVE_EOF || tar_failure(stream, err);
}

bool stream_hand_over(Stream *stream, const struct member *member, guint *first, guint *count)
{
    const GArray *frames = stream->archive->frames;
    if (!frames || member->size == 0 || (uint64_t)archive_filter_bytes(stream->tar, 0) != stream->position)
        return false;
    uint64_t size = 0;
    guint end = stream->next_frame;
    while (end < frames->len && size < member->size)
        size += g_array_index(frames, struct frame, end++).unpacked;
    if (size != member->size)
        return false;
    *first = stream->next_frame;
    *count = end - stream->next_frame;
    stream->handed_over_until = end;
    return true;
}
