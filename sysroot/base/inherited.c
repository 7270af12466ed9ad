#include "base/inherited.h"

#include <signal.h>
#include <sys/resource.h>

#define ENOUGH_DESCRIPTORS 1024U
#define FEWEST_DESCRIPTORS 64U

/* The next file to be opened would take a closed one's number, and get what is printed. Each is opened the wrong way
 * round, so that using it still fails. */
static bool fill_standard_descriptors(struct error *err)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
        if (open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return fail_errno(err, NULL, "descriptor %d is closed, and /dev/null cannot take its place", fd);
    }
    return true;
}

/* With SIGCHLD ignored the kernel discards each child's status; with it blocked, a shell never learns of one. */
static void reset_signals(void)
{
    (void)signal(SIGCHLD, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* A file that cannot be opened for want of a descriptor looks, to many a library, like one that is not there. */
static bool ensure_descriptors(struct error *err)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= ENOUGH_DESCRIPTORS)
        return true;
    limit.rlim_cur = MIN(limit.rlim_max, ENOUGH_DESCRIPTORS);
    if (limit.rlim_cur >= FEWEST_DESCRIPTORS && setrlimit(RLIMIT_NOFILE, &limit) == 0)
        return true;
    return fail(err, NULL, "only %ju files may be open at once, and gpuroot needs %u", (uintmax_t)limit.rlim_cur,
                FEWEST_DESCRIPTORS)
        || hint(err, "raise the hard limit that `ulimit -Hn` shows");
}

bool inherited_reset(struct error *err)
{
    reset_signals();
    /* Its owner must be able to use a scratch directory, and to start a program that was just linked. */
    umask(umask(0) & (S_IRWXG | S_IRWXO));
    return fill_standard_descriptors(err) && ensure_descriptors(err);
}
