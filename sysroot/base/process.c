#include "base/process.h"

#include "base/work.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

void outcome_clear(struct outcome *outcome)
{
    g_clear_pointer(&outcome->output, g_free);
}

static void prepare_child(void *argument)
{
    const struct command *command = argument;
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
    (void)signal(SIGXFSZ, SIG_DFL);
    if (command->prepare)
        command->prepare(command->data);
}

static int wait_for(GPid child)
{
    int status = 0;
    do {
        if (work_interruption())
            (void)kill(child, work_interruption());
    } while (waitpid(child, &status, 0) < 0 && errno == EINTR);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static char *read_output(int fd)
{
    size_t size = MIN((size_t)MAX(lseek(fd, 0, SEEK_END), 0), 16 * MIB);
    char *text = g_malloc0(size + 1);
    if (pread(fd, text, size, 0) < 0)
        *text = '\0';
    return text;
}

bool process_run(const struct command *command, struct outcome *outcome, struct error *err)
{
    const char *program = command->argv[0];
    AUTO_CLOSE int output = command->capture ? memfd_create("output", MFD_CLOEXEC) : -1;
    if (command->capture && output < 0)
        return fail_errno(err, program, "cannot collect the output of %s", program);

    const int third = 3;
    size_t extra = command->extra_fd > 0;
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | (command->capture ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
    g_autoptr(GError) why = NULL;
    struct command copy = *command;
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(command->directory, command->argv, command->environment, flags, prepare_child,
                                          &copy, -1, output, output, extra ? &command->extra_fd : NULL,
                                          extra ? &third : NULL, extra, &child, NULL, NULL, NULL, &why))
        return fail(err, program, "cannot run %s: %s", program, why->message);

    outcome_clear(outcome);
    outcome->status = wait_for(child);
    outcome->output = command->capture ? read_output(output) : NULL;
    return work_may_continue(err);
}
