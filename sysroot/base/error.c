#include "base/error.h"

static const char *usual_cure(int errnum)
{
    switch (errnum) {
    case EACCES:
    case EPERM:
        return "check the permissions of the path and of the directories above it";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return "free some space or raise the quota, or write to another file system";
    case EROFS:
        return "write to another file system";
    case ENOENT:
    case ENOTDIR:
        return "check the path";
    default:
        return NULL;
    }
}

void error_set(struct error *err, enum status status, int errnum, const char *path, const char *format, ...)
{
    err->is_followed = err->message != NULL;
    if (err->is_followed)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *what = g_strdup_vprintf(format, args);
    va_end(args);

    err->status = status;
    err->message = errnum ? g_strdup_printf("%s: %s", what, g_strerror(errnum)) : g_strdup(what);
    err->path = g_strdup(path);
    err->hint = g_strdup(usual_cure(errnum));
}

void error_set_hint(struct error *err, const char *format, ...)
{
    if (err->is_followed && err->hint)
        return;
    va_list args;
    va_start(args, format);
    g_free(err->hint);
    err->hint = g_strdup_vprintf(format, args);
    va_end(args);
}

void error_move(struct error *to, struct error *from)
{
    if (to->message) {
        error_clear(from);
        return;
    }
    *to = *from;
    *from = (struct error){0};
}

void error_clear(struct error *err)
{
    g_free(err->message);
    g_free(err->path);
    g_free(err->hint);
    *err = (struct error){0};
}
