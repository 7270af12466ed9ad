/* Looking at files as if the directory `top` were "/": an absolute link starts again there, and ".." stops there.
 * Paths are absolute, as they are spelled inside.
 *
 * These are questions with "no" for an answer, and a file that is absent or forbidden is a "no". Any other failure
 * (no descriptor left, an I/O error) must not pass for one, so the first is kept in `trouble` for the caller to end on.
 */
#pragma once

#include "base/binary.h"
#include "base/error.h"
#include "base/platform.h"

struct confinement {
    const char *top; /* with its links resolved; "" for this machine's root */
    struct error trouble;
};

static inline void confinement_clear(struct confinement *inside)
{
    error_clear(&inside->trouble);
}
/* AUTO_CONFINEMENT struct confinement machine = {.top = ""}; */
#define AUTO_CONFINEMENT __attribute__((cleanup(confinement_clear)))

/* Keeps errno as the trouble, unless it only says that `path` is absent or forbidden. */
void confined_note_failure(struct confinement *inside, const char *path);

/* The path with every link resolved, or NULL with errno set. */
char *confined_real(struct confinement *inside, const char *path);
/* The path by which this process opens the file, or NULL with errno set. */
char *confined_file(struct confinement *inside, const char *path);
/* The same with a link at the very end left as it is. */
char *confined_link(struct confinement *inside, const char *path);
/* The paths that match `pattern` under `directory` ("/" for an absolute pattern), in version order. */
GPtrArray *confined_glob(struct confinement *inside, const char *directory, const char *pattern);
/* The descriptor of a regular file, or -1. */
int confined_open(struct confinement *inside, const char *path, struct stat *status);
/* A regular file of at most `limit` bytes, with a NUL after it; or NULL. */
GBytes *confined_peek(struct confinement *inside, const char *path, uint64_t limit);
/* NULL for anything but an ELF file. */
Binary *confined_binary(struct confinement *inside, const char *path);
