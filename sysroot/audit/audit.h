/* Why Bazel rejects a header, or would, and what to do about it. */
#pragma once

#include "audit/advice.h"
#include "audit/owner.h"
#include "base/warnings.h"

/* What can be known of toolkits that are in no sysroot. */
struct survey {
    GPtrArray *vendors; /* struct vendor */
    GPtrArray *links;   /* usual spellings of installs on this machine that are symlinks */
};

struct finding {
    const char *path;
    const char *rule, *source; /* may be NULL */
    const struct explanation *explanation;
};

typedef struct audit {
    GPtrArray *findings; /* one for each path of each rule, in the order of the input */
    Warnings *warnings;
    GStringChunk *names;      /* equal strings in the findings are one string of these */
    GHashTable *explanations; /* and equal explanations are one of these */
} Audit;

/* `files` are depfiles or Bazel logs; "-" is the standard input. A complaint that is not understood is a warning if
 * there are findings, and otherwise an error. */
Audit *audit_files(const GPtrArray *files, const struct intended *sysroot, const struct survey *survey,
                   struct error *err);
void audit_free(Audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audit, audit_free)
