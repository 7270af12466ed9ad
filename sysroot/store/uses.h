/* What keeps a tree from `gc` besides its lock: a pin, and uses that the lock's time and state do not show. */
#pragma once

#include "base/digest.h"

/* Leaves a mark of this user on this machine, where the store lets it. */
void uses_record(const struct digest *id);

struct uses {
    int64_t by_others;         /* the latest by another user or machine, in seconds since the epoch; or 0 */
    int64_t on_other_machines; /* the same, by another machine */
};
struct uses uses_of(const struct digest *id);
void uses_forget(const struct digest *id);

bool pin_is_set(const struct digest *id);
bool pin_set(const struct digest *id, bool pinned, struct error *err);
