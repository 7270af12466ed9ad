#include "base/work.h"

#include "base/bounds.h"

#include <stdatomic.h>
#include <sys/mman.h>

static atomic_int interruption;

void work_interrupt(int signal_number)
{
    interruption = signal_number;
}

int work_interruption(void)
{
    return interruption;
}

bool work_may_continue(struct error *err)
{
    return !interruption || fail(err, NULL, "interrupted");
}

void work_stage(struct work *work, const char *stage, uint64_t total)
{
    work->stage = stage;
    work->total = total;
    work->done = 0;
    work_advance(work, 0);
}

void work_advance(struct work *work, uint64_t bytes)
{
    if (!work->show)
        return;
    g_mutex_lock(&work->mutex);
    work->done += bytes;
    work->show(work->stage, work->done, work->total);
    g_mutex_unlock(&work->mutex);
}

struct pool {
    task_fn *task;
    void *data;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
};

struct worker {
    struct pool *pool;
    uint32_t number;
    GThread *thread;
    size_t last_task;
    struct error err;
};

static void *serve(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    while (!pool->failed && work_may_continue(&worker->err) && (worker->last_task = pool->next++) < pool->count)
        if (!pool->task(pool->data, worker->last_task, worker->number, &worker->err))
            pool->failed = true;
    return NULL;
}

bool work_run(struct work *work, size_t count, task_fn *task, void *data, struct error *err)
{
    struct pool pool = {.task = task, .data = data, .count = count};
    uint32_t threads = (uint32_t)CLAMP(count, 1, work->threads);
    g_autofree struct worker *workers = g_new0(struct worker, threads);
    for (uint32_t i = 0; i < threads; i++) {
        workers[i] = (struct worker){.pool = &pool, .number = i};
        if (i > 0) /* where the system refuses a thread, the others do its share */
            workers[i].thread = g_thread_try_new("worker", serve, &workers[i], NULL);
    }
    serve(&workers[0]);

    /* The earliest task's error is reported, so that it does not depend on timing. */
    struct worker *first = NULL;
    for (uint32_t i = 0; i < threads; i++) {
        if (workers[i].thread)
            g_thread_join(workers[i].thread);
        if (workers[i].err.message && (!first || workers[i].last_task < first->last_task))
            first = &workers[i];
    }
    if (first)
        error_move(err, &first->err);
    for (uint32_t i = 0; i < threads; i++)
        error_clear(&workers[i].err);
    return !first && !pool.failed;
}

void *work_buffer_new(size_t size)
{
    void *buffer = g_aligned_alloc(1, MAX(size, 1), DIRECT_ALIGNMENT);
    if (size >= 2 * MIB)
        (void)madvise(buffer, size, MADV_HUGEPAGE);
    return buffer;
}
