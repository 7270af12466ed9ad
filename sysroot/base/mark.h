/* XXH3, the cheap checksum behind "marks". On x86 this header picks the widest vector unit at run time. */
#pragma once

#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif
