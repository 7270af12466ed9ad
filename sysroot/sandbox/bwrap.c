/* bubblewrap: new namespaces, in which the tree is the root and nothing else exists. */
#include "sandbox/view.h"

bool bwrap_run(const GPtrArray *view, const char *work_inside, bool network, const struct command *command,
               struct outcome *outcome, struct error *err)
{
    g_autofree char *program = g_find_program_in_path("bwrap");
    if (!program && is_file("/usr/bin/bwrap"))
        program = g_strdup("/usr/bin/bwrap");
    if (!program)
        return fail(err, NULL, "bwrap is not installed");

    g_autoptr(GPtrArray) argv = strings_new();
    strings_add_all(argv, LIST(program, "--die-with-parent", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"));
    /* In a user namespace, root could not write in another user's directory, as in a container's volume. */
    struct stat work;
    if (geteuid() == 0 && stat(command->directory, &work) == 0 && work.st_uid != 0)
        strings_add_all(argv, LIST("--cap-add", "CAP_DAC_OVERRIDE"));
    else
        strings_add_all(argv, LIST("--unshare-user-try", "--unshare-cgroup-try"));
    strings_add_all(argv, LIST("--unshare-ipc", "--unshare-pid", "--unshare-uts"));
    if (!network)
        strings_add_all(argv, LIST("--unshare-net", "--hostname", "gpuroot"));
    const char *const options[] = {
        [ACCESS_READ] = "--ro-bind", [ACCESS_WRITE] = "--bind", [ACCESS_DEVICE] = "--dev-bind"};
    EACH (const struct exposure, exposure, view)
        strings_add_all(argv, LIST(options[exposure->access], exposure->source, exposure->target));
    strings_add_all(argv, LIST("--remount-ro", "/", "--chdir", work_inside));
    strings_add_all(argv, LIST("--unsetenv", "LC_ALL"));
    /* Not as bwrap's own environment, where the library path would apply to bwrap. */
    EACH_STRING (assignment, command->environment) {
        g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
        strings_add_all(argv, LIST("--setenv", parts[0], parts[1]));
    }
    strings_add(argv, "--");
    strings_add_all(argv, command->argv);

    const struct command outer = {.argv = strings_vector(argv),
                                  .environment = LIST("LC_ALL=C"),
                                  .capture = command->capture,
                                  .extra_fd = command->extra_fd,
                                  .stderr_aside = command->stderr_aside};
    return process_run(&outer, outcome, err);
}
