/* Interface libraries: all that a linker reads of a shared library, and nothing that a loader would accept. */
#pragma once

#include "base/base.h"

#define INTERFACE_SUFFIX ".ifso"

/* An ELF image with the SONAME, symbols and symbol versions of the 64-bit library `fd`; NULL if it has no table of
 * them. It names no other library, so where one of those that the real one loads may define what it leaves
 * undefined, that is weak here. */
enum undefined { UNDEFINED_STAYS, UNDEFINED_IS_WEAK };
GBytes *interface_of(int fd, enum undefined undefined);
