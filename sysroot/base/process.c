#include "base/process.h"

#include "base/files.h"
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
    if (command->capture)
        (void)signal(SIGPIPE, SIG_DFL);
    if (command->prepare)
        command->prepare(command->data);
}

/* A status that was not obtained is never a success. */
static bool wait_for(GPid child, const char *program, int *status, struct error *err)
{
    int raw;
    for (;;) {
        if (work_interruption())
            (void)kill(child, work_interruption());
        if (waitpid(child, &raw, 0) == child)
            break;
        if (errno != EINTR)
            return fail_errno(err, program, "cannot learn how %s ended", program);
    }
    *status = WIFSIGNALED(raw) ? STATUS_OF_SIGNAL + WTERMSIG(raw) : WEXITSTATUS(raw);
    return true;
}

static bool read_output(int fd, const char *program, char **output, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail_errno(err, program, "cannot read the output of %s", program);
    size_t size = MIN((size_t)status.st_size, 16 * MIB);
    *output = g_malloc0(size + 1);
    return file_read_at(fd, program, *output, size, 0, err);
}

bool process_run(const struct command *command, struct outcome *outcome, struct error *err)
{
    const char *program = command->argv[0];
    AUTO_CLOSE int output = command->capture ? memfd_create("output", MFD_CLOEXEC) : -1;
    if (command->capture && output < 0)
        return fail_errno(err, program, "cannot collect the output of %s", program);

    AUTO_CLOSE int aside = command->stderr_aside ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    const int sources[] = {command->extra_fd, aside};
    const int targets[] = {3, 4};
    size_t extra = (size_t)(command->extra_fd > 0) + command->stderr_aside;
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | (command->capture ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
    if (command->stderr_aside)
        flags |= G_SPAWN_STDERR_TO_DEV_NULL;
    g_autoptr(GError) why = NULL;
    struct command copy = *command;
    GPid child;
    if (!g_spawn_async_with_pipes_and_fds(command->directory, command->argv, command->environment, flags, prepare_child,
                                          &copy, -1, output, output, extra ? sources : NULL, extra ? targets : NULL,
                                          extra, &child, NULL, NULL, NULL, &why))
        return fail(err, program, "cannot run %s: %s", program, why->message);

    outcome_clear(outcome);
    outcome->status = STATUS_NOT_OBTAINED;
    if (!wait_for(child, program, &outcome->status, err))
        return false;
    if (command->capture && !read_output(output, program, &outcome->output, err))
        return false;
    return work_may_continue(err);
}

int process_become(const char *const *argv, const char *const *environment, int kept)
{
    const int past_a_shells_own = 10; /* scripts redirect 3 to 9 as they please */
    AUTO_CLOSE int copy = kept < 0 ? -1 : fcntl(kept, F_DUPFD, past_a_shells_own);
    if (kept >= 0 && copy < 0)
        return STATUS_NOT_OBTAINED;
    (void)signal(SIGXFSZ, SIG_DFL);
    char **own = environ;
    environ = (char **)environment;
    execvp(argv[0], (char *const *)argv);
    environ = own;
    return errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_STARTED;
}
