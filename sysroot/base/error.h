/* Errors that say what went wrong, where, and what to do. The first one recorded stands.
 *
 *     return fail(err, path, "%s is not a directory", path) || hint(err, "pass the install's root");
 */
#pragma once

#include "base/base.h"

/* The program's exit statuses. */
enum status {
    STATUS_DONE = 0,
    STATUS_FAULT = 1,  /* a check found a fault */
    STATUS_UNABLE = 2, /* the job could not be done */
};

struct error {
    enum status status;
    char *message;
    char *path;       /* may be NULL */
    char *hint;       /* may be NULL */
    bool is_followed; /* by one that was not recorded, whose hint is not for this one */
};

void error_set(struct error *err, enum status status, int errnum, const char *path, const char *format, ...)
    G_GNUC_PRINTF(5, 6);
void error_set_hint(struct error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Hands `from` over to `to`, unless `to` already holds an error. Leaves `from` empty. */
void error_move(struct error *to, struct error *from);
void error_clear(struct error *err);

#define AUTO_ERROR __attribute__((cleanup(error_clear)))

/* Each of these is an expression that is always false. */
#define fail(err, path, ...) (error_set(err, STATUS_UNABLE, 0, path, __VA_ARGS__), false)
#define fail_errno(err, path, ...) (error_set(err, STATUS_UNABLE, errno, path, __VA_ARGS__), false)
#define fault(err, path, ...) (error_set(err, STATUS_FAULT, 0, path, __VA_ARGS__), false)
#define hint(err, ...) (error_set_hint(err, __VA_ARGS__), false)

/* For functions that return a pointer: `return null_after(fail(...));` */
#define null_after(failure) ((void)(failure), NULL)
