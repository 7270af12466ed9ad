/* An archive's tar stream from start to end, as bytes or as members. Private to this directory and the exports. */
#pragma once

#include "archive/archive.h"

typedef struct stream Stream;

/* Reading more than `budget` bytes of tar is a fault. */
Stream *stream_new(const Archive *archive, uint64_t budget);
void stream_free(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

/* The next bytes, valid until the next call; none at the end. Not to be mixed with reading members. */
bool stream_read(Stream *stream, const void **data, size_t *size, struct error *err);
/* Fails if a frame so far had the wrong digest. */
bool stream_is_sound(const Stream *stream, struct error *err);

enum member_kind { MEMBER_END, MEMBER_FILE, MEMBER_HARDLINK, MEMBER_DIRECTORY };

/* Valid until the next member. Any other kind of entry, and any special mode, is a fault. */
struct member {
    enum member_kind kind;
    const char *path, *target; /* without "./" in front or "/" behind */
    uint64_t size;
    bool executable;
};

/* At the end, also checks that nothing but zeros follows. */
bool stream_next_member(Stream *stream, struct member *member, struct error *err);
/* The next bytes of the current member; none at its end. */
bool stream_read_member(Stream *stream, const void **data, size_t *size, struct error *err);
/* If the current member's content is exactly a run of whole frames, gives the run and passes over it undecoded, so
 * that other threads can take it. */
bool stream_hand_over(Stream *stream, const struct member *member, guint *first, guint *count);
