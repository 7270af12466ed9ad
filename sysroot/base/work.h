/* Long work: spreading it over threads, showing how far it is, and stopping it on a signal. */
#pragma once

#include "base/error.h"

struct work {
    uint32_t threads;
    /* May be NULL. Called from any thread, one call at a time. */
    void (*show)(const char *stage, uint64_t done, uint64_t total);

    GMutex mutex;
    const char *stage;
    uint64_t done, total;
};

/* `total` is in bytes; 0 for a stage of unknown length. */
void work_stage(struct work *work, const char *stage, uint64_t total);
void work_advance(struct work *work, uint64_t bytes);

/* `worker` is below `work->threads`, and no two running tasks share one. */
typedef bool task_fn(void *data, size_t index, uint32_t worker, struct error *err);
/* Runs tasks 0 to count-1, starting them in order, until one fails. A task that was handed out always runs. */
bool work_run(struct work *work, size_t count, task_fn *task, void *data, struct error *err);

/* Safe in a signal handler. Work then fails at its next step, and its callers clean up as for any error. */
void work_interrupt(int signal_number);
int work_interruption(void);
bool work_may_continue(struct error *err);

/* Memory for whole frames: aligned for direct writes, on huge pages where the kernel offers them, and resident only
 * once touched. */
void *work_buffer_new(size_t size);
