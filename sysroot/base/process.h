/* Running another program with exactly the given environment. */
#pragma once

#include "base/error.h"

struct command {
    const char *const *argv; /* argv[0] is a path */
    const char *const *environment;
    const char *directory; /* NULL for the current one */
    bool capture;          /* collect stdout and stderr, and give no stdin; otherwise all three are ours */
    int extra_fd;          /* if above 0, becomes the child's descriptor 3 */
    bool stderr_aside;     /* with `extra_fd`: our stderr is its descriptor 4, and its own goes nowhere */
    /* Runs in the child just before exec, so it may only make system calls. May be NULL. */
    void (*prepare)(void *data);
    void *data;
};

enum {
    STATUS_NOT_OBTAINED = 125,
    STATUS_NOT_STARTED = 126, /* from a shell; 127 where the program was not found */
    STATUS_NOT_FOUND = 127,
    STATUS_OF_SIGNAL = 128,
};

struct outcome {
    int status;   /* as a shell reports it: 128 plus the signal for a killed program */
    char *output; /* with `capture` */
};

void outcome_clear(struct outcome *outcome);
#define AUTO_OUTCOME __attribute__((cleanup(outcome_clear)))

/* Fails only if the program could not be started or waited for, or on an interruption, which is passed on to it. */
bool process_run(const struct command *command, struct outcome *outcome, struct error *err);
/* Replaces this process with a program that is looked for on the PATH of `environment`, leaving `kept` (which may be
 * -1) open in it. Returns only if that fails: the status that a shell would give, with errno set. */
int process_become(const char *const *argv, const char *const *environment, int kept);
