/* The proof: compile, link, load and, where there is a GPU, run, with the tree as the only root. */
#pragma once

#include "base/work.h"
#include "sandbox/sandbox.h"

struct smoke_options {
    const GPtrArray *targets; /* may be NULL */
    bool require_gpu;
    struct sandbox_options sandbox;
};

/* Refuses a target that none of these, each a struct toolkit, spells that way. `whose` names them. */
bool smoke_check_targets(const GPtrArray *targets, const GPtrArray *toolkits, const char *whose, struct error *err);

/* `root` has been checked against `manifest`. `result` gets sandbox, kernel_ran, targets, summary and checks, also
 * when a check fails, which is a fault. */
bool smoke_run(const char *root, const Manifest *manifest, const struct smoke_options *options, struct work *work,
               json_t *result, struct error *err);
