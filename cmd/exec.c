#include "base/process.h"
#include "emit/environment.h"
#include "options.h"
#include "output.h"
#include "store/sysroot.h"

static bool run(struct call *call, struct error *err)
{
    g_autoptr(Sysroot) sysroot = sysroot_use(argument(call, 0), CHECK_TIMES, &call->work, err);
    if (!sysroot)
        return false;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(GPtrArray) settings = environment_on_this_machine(sysroot->manifest, sysroot->root, warnings, err);
    if (!settings)
        return false;
    EACH (const char, warning, warnings->texts)
        warn("%s", warning);
    say_verbatim(""); /* takes the progress line away */

    g_auto(GStrv) environment = environment_apply(environment_clean(g_get_environ(), sysroot->root), settings);
    /* The program becomes this process, so its signals, descriptors and status are its caller's own. It keeps the lock
     * that holds the tree in use. */
    call->status = process_become(strings_vector(call->arguments) + 1, (const char *const *)environment, sysroot->lock);
    warn("cannot run %s: %s", argument(call, 1), g_strerror(errno));
    return true;
}

const struct subcommand command_exec = {
    .name = "exec",
    .arguments = "SYSROOT [OPTION]... -- PROGRAM [ARGUMENT]...",
    .summary = "run a build on this machine, with the tree's environment",
    .description =
        "Runs PROGRAM with the variables that `gpuroot env` prints, and without those of your shell that would "
        "shadow the tree, such as CPATH. The tree stays in the store meanwhile. The exit status is the program's.",
    .options = "",
    .examples = "gpuroot exec cuda-13.0-3f9a1c0de2b7.tar.zst -- make -j8",
    .least = 2,
    .most = UINT32_MAX,
    .runs_program = true,
    .run = run,
};
