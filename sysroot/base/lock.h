/* Byte-range locks on an open file: the kind that NFS carries between machines. A lock ends with its descriptor. */
#pragma once

#include "base/base.h"

enum lock_mode { LOCK_RELEASE = F_UNLCK, LOCK_SHARED = F_RDLCK, LOCK_EXCLUSIVE = F_WRLCK };

/* False, with errno set, if the lock is held elsewhere (without `wait`) or cannot be had. */
static inline bool lock_byte(int fd, off_t byte, enum lock_mode mode, bool wait)
{
    struct flock range = {.l_type = (short)mode, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(fd, wait ? F_OFD_SETLKW : F_OFD_SETLK, &range) == 0;
}
