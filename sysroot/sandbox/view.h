/* What a sandbox shows, as a list that each kind carries out in its own way. Private to this directory. */
#pragma once

#include "base/files.h"
#include "base/path.h"
#include "base/process.h"
#include "manifest/manifest.h"

enum access { ACCESS_READ, ACCESS_WRITE, ACCESS_DEVICE };

struct exposure {
    char *source;
    char *target; /* where it appears, in a kind that can move things */
    enum access access;
};

#define DRIVER_TARGET "/run/gpu-driver"

GPtrArray *view_new(void);
void view_expose(GPtrArray *view, const char *source, const char *target, enum access access);
/* Whether anything appears at or below `directory`. */
bool view_has(const GPtrArray *view, const char *directory);
/* So that none hides one that lies below it. Of two with one target, the later stays the later. */
void view_sort(GPtrArray *view);

/* gpu.c: exposes the devices and driver libraries that the tree's toolkits use. The libraries appear under
 * DRIVER_TARGET, and as links in `links` for the kinds that cannot move things. */
bool gpu_expose(GPtrArray *view, const Manifest *manifest, const char *links, struct error *err);
void gpu_expose_device(GPtrArray *view, const char *device);

/* bwrap.c, landlock.c: `command->directory` is the work directory outside. */
bool bwrap_run(const GPtrArray *view, const char *work_inside, bool network, const struct command *command,
               struct outcome *outcome, struct error *err);
bool landlock_run(const GPtrArray *view, bool network, const struct command *command, struct outcome *outcome,
                  struct error *err);
