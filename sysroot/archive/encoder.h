/* zstd's settings for a frame. With the library's version, they fix its bytes. */
#pragma once

#include <zstd.h>

#define MAX_LEVEL 19

/* Compilers and their libraries are a small part of a whole toolkit and most of a small archive, and gain a tenth at
 * this level. */
#define EFFORT_LEVEL 4

void encoder_set_level(ZSTD_CCtx *context, int level);
