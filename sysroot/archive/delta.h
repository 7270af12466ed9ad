/* Deltas: a new archive's index, and those of its frames that an old archive lacks (docs/format.md). */
#pragma once

#include "archive/difference.h"

struct delta_summary {
    struct digest id, sha256;              /* of the new archive */
    uint64_t size;                         /* of what was written */
    uint32_t frames, carried, differences; /* the last are among the carried */
};

/* A `fine` one carries differences where it can. */
bool delta_create(const Archive *old, const Archive *new, bool fine, const char *output, struct work *work,
                  struct delta_summary *summary, struct error *err);
/* Verifies the archive that the delta describes, and only then writes it. */
bool delta_apply(const Archive *old, const char *delta, const char *output, struct work *work,
                 struct delta_summary *summary, struct error *err);

/* All of a delta that comes before its frames. */
struct delta_head {
    struct digest base, id, sha256;
    GBytes *index;
    GArray *frames;                 /* a carried one has its offset in the delta, and `fd` 0; the others have `fd` -1 */
    struct difference *differences; /* one for each frame; NULL unless it is fine */
    struct digest base_index;       /* with those */
    uint64_t size;                  /* that the whole delta must have */
};

/* `start` is the start of the file: at least all of the head, if it has that much. */
bool delta_parse_head(GBytes *start, const char *origin, struct delta_head *head, struct error *err);
void delta_head_clear(struct delta_head *head);
#define AUTO_DELTA_HEAD __attribute__((cleanup(delta_head_clear)))
