/* Interface libraries: all that a linker reads of a shared library, and nothing that a loader would accept. */
#pragma once

#include "base/base.h"

#define INTERFACE_SUFFIX ".ifso"

/* An ELF image with the SONAME, symbols and symbol versions of the 64-bit library `fd`; NULL if it has no table of
 * them. It needs no other library: what the real one leaves undefined is weak here, so that a program still exports
 * what the library may call. */
GBytes *interface_of(int fd);
