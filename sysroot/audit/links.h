/* The symlinks of this machine that give a path a second spelling. */
#pragma once

#include "base/list.h"

typedef struct links Links;

/* `known` are links that may lie far from what they lead to. The answers are kept in `names`. */
Links *links_new(const GPtrArray *known, GStringChunk *names);
void links_free(Links *links);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Links, links_free)

/* "LINK -> TARGET" for the first symlink on the way to the absolute `path`, or else for one that leads to one of its
 * directories, as /opt/rocm does to /opt/rocm-5.7.1; or NULL. /lib and its kin are links everywhere, and do not count.
 */
const char *link_behind(Links *links, const char *path);
