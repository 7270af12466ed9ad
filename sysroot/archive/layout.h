/* Cutting a tree's tar stream into frames, so that a change to one file moves as few frames as it can. */
#pragma once

#include "manifest/manifest.h"

/* Part of the encoder's name: raise it with any change to the cutting, the tar headers or zstd's settings. */
#define LAYOUT_VERSION 3

enum span_kind { SPAN_HEADER, SPAN_CONTENT, SPAN_ZEROS };

/* A stretch of the tar stream. */
struct span {
    enum span_kind kind;
    uint32_t size;           /* of content or zeros; a header's upper bound */
    const char *path;        /* a directory's ends in "/" */
    const struct file *file; /* NULL for a directory */
    const char *link;        /* a hardlink's target */
    uint64_t offset;         /* of content, in its file */
};

struct cut {
    guint first, count; /* spans */
    uint32_t most;      /* bytes */
    bool worth_effort;  /* a piece of a large file that is not one of the huge libraries */
    struct digest key;  /* equal keys mean equal bytes */
};

typedef struct layout {
    GArray *spans, *cuts;
    struct file manifest_file;
    GPtrArray *directories;
    uint64_t content_size;
} Layout;

Layout *layout_new(const Manifest *manifest);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* One of those that make up most of a toolkit, and of which a build reads little. */
bool layout_is_huge_library(const struct file *file);

/* Writes the header that `span` stands for, and gives its size; 0 if tar cannot express it. */
size_t layout_write_header(const struct span *span, void *buffer);

/* Keeps track of the contents stored so far. Gives the earlier name that `file`, about to be written as `path`, can be
 * a hardlink of; or NULL if its content is to be stored. */
GHashTable *layout_copies_new(void);
const char *layout_link_target(GHashTable *copies, const struct file *file, const char *path);

struct archive_entry;
/* An entry with the archive's fixed owner and modes. `file` is NULL for a directory. */
struct archive_entry *layout_entry(const char *path, const struct file *file, const char *link);
