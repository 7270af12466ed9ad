/* Unpacking other people's archives into a scratch root. Private to this directory.
 *
 * Every path is resolved inside the root, so nothing outside it is written. Only directories, files and links are
 * made, with plain modes. */
#pragma once

#include "base/confined.h"
#include "base/digest.h"
#include "base/work.h"

#include <archive.h>

typedef struct archive Reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, archive_read_free)

enum manner {
    AS_A_LAYER,   /* replaces what is there, and applies whiteouts */
    AS_A_PACKAGE, /* merges: two different files for one path are an error, and links become relative */
};

struct extraction {
    struct confinement inside;
    struct work *work;
    uint64_t entries, bytes; /* so far, against the limits */
    const char *package;     /* the one that is being unpacked; may be NULL */
    GHashTable *by_packages; /* a file or link, as this process spells it -> the package that gave it; may be NULL */
    GPtrArray *links;        /* the packages', as this process spells them; may be NULL */
};

/* A reader of tar, cpio, ar and zip, compressed or not, that is not open yet. */
Reader *reader_new(void);
Reader *reader_open(const char *path, struct error *err);
/* Of the archive that is the current member of `outer`. */
Reader *reader_open_member(Reader *outer, const char *name, struct error *err);
/* Always false. */
bool reader_fail(Reader *reader, const char *name, struct error *err);
/* The current member's path, or "". */
const char *reader_path(struct archive_entry *entry);

/* Unpacks all of `reader`, which errors call `name`, below the root's directory `under`. */
bool extract_all(struct extraction *extraction, Reader *reader, const char *name, const char *under, enum manner manner,
                 struct error *err);
/* The same for a file. A tar that lacks its end is refused, since nothing else would show that it was cut short. */
bool extract_file(struct extraction *extraction, const char *path, const char *under, enum manner manner,
                  struct error *err);
/* Makes the link `path` as a package would. */
bool extract_link(struct extraction *extraction, const char *path, const char *target, const char *name,
                  struct error *err);
