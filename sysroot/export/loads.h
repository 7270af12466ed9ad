/* All that some programs load from a tree: by their ELF headers, by names in their strings, and by what the manifest
 * says. Private to this directory. */
#pragma once

#include "base/binary.h"
#include "export/bundle.h"

/* A program or library that the user gave. */
struct input {
    const char *path;
    const char *name; /* a library's is its SONAME */
    Binary *binary;
};

typedef struct loads {
    GPtrArray *inputs;           /* struct input */
    GHashTable *files;           /* paths in the tree */
    GPtrArray *directories;      /* those that hold the libraries among them */
    GPtrArray *with_rpath;       /* paths of the libraries that would look elsewhere first */
    GPtrArray *drivers;          /* what each toolkit in use needs of the machine */
    GPtrArray *from_the_machine; /* C++ run-time libraries that a tree without a host toolchain lacks */
    char *glibc;                 /* may be NULL */
} Loads;

Loads *loads_find(const struct bundle *bundle, struct error *err);
void loads_free(Loads *loads);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loads, loads_free)
