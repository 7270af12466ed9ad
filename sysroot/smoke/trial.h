/* One run of the smoke test: its sandbox, and the record of its checks. Private to this directory. */
#pragma once

#include "base/path.h"
#include "smoke/smoke.h"

#define KERNEL "gpuroot_smoke_kernel"

struct trial {
    const char *root;
    const Manifest *manifest;
    const struct smoke_options *options;
    Sandbox *sandbox;
    struct work *work;
    json_t *checks;
    const struct description *toolkit; /* that the next checks are about; NULL in a tree with none */
    struct error *err;                 /* of the first check that failed, or of the sandbox */

    GPtrArray *targets;    /* compiled for, by any toolkit */
    GPtrArray *ran_on;     /* names of GPUs */
    GPtrArray *not_run;    /* why kernels were not */
    GPtrArray *not_loaded; /* libraries that were linked as interfaces */
};

void trial_record(const struct trial *trial, const char *name, const char *status, const char *detail, ...)
    G_GNUC_PRINTF(4, 5);
/* Records a failure and makes it the trial's fault. Always false. */
bool trial_fail(const struct trial *trial, const char *name, const char *detail, ...) G_GNUC_PRINTF(3, 4);
/* Runs a step of the check `name` and gives its output; if it fails, so does the check, and this gives NULL. */
char *trial_step(const struct trial *trial, const char *name, const char *const *argv);
/* The same where `argv[0]` is not what a failure should name. */
char *trial_step_of(const struct trial *trial, const char *name, const char *program, const char *const *argv);
/* Puts a file in the work directory: `text`, or for NULL the embedded file of that name. */
bool trial_write(const struct trial *trial, const char *name, const char *text);
/* Builds the work directory's `source` as `program` with the host compiler, against the toolkit and the
 * components that live with it. */
bool trial_build(const struct trial *trial, const char *name, const char *source, const char *program,
                 const GPtrArray *flags);

/* A file of the work directory. */
GBytes *trial_read(const struct trial *trial, const char *name);
/* Appends the flags that make the toolkit's compiler build for `target`. */
void trial_add_target_flags(const struct trial *trial, GPtrArray *argv, const char *target);
/* The first error in what a compiler printed, and a little after it. */
char *trial_cause(const char *output);

/* start.c: whether the programs that are built can be started: another CPU's need qemu-user. If not, records the check
 * `name` as skipped. */
bool trial_can_start(const struct trial *trial, const char *name);
bool trial_starts_programs(const struct trial *trial);
/* trial_step() of a program that was built in the work directory. `argument` may be NULL. */
char *trial_start(const struct trial *trial, const char *name, const char *program, const char *argument);

/* entry_points.c: the vendor's own drivers compile for `target`, and to the same code as the install's. */
bool trial_entry_points(const struct trial *trial, const char *target);
/* toolkit.c: every check of the toolkit, and of the components that live with it. */
bool trial_toolkit(struct trial *trial);
