#include "emit/environment.h"
#include "options.h"
#include "output.h"
#include "store/sysroot.h"

static bool run(struct call *call, struct error *err)
{
    g_autoptr(Sysroot) sysroot = sysroot_use(argument(call, 0), CHECK_TIMES, &call->work, err);
    if (!sysroot)
        return false;
    if (strpbrk(sysroot->root, ":;") || !g_utf8_validate(sysroot->root, -1, NULL))
        return fail(err, sysroot->root, "%s cannot go on a search path: it has a \":\" or \";\", or is not UTF-8",
                    sysroot->root)
            || hint(err, "move the tree, or use `gpuroot run`");
    json_t *variables = environment_for(sysroot->manifest, sysroot->root, manifest_is_closed(sysroot->manifest));
    g_autofree char *script = environment_script(variables);
    result_set(call, "id", json_string(digest_hex(&sysroot->manifest->id).text));
    result_set(call, "variables", variables);
    say_verbatim(script);
    return true;
}

const struct subcommand command_env = {
    .name = "env",
    .arguments = "SYSROOT",
    .summary = "print shell lines for building without a sandbox",
    .description =
        "Prints the variables that point make, CMake, XLA and PyTorch at the tree's compilers and libraries.",
    .options = "",
    .examples = "eval \"$(gpuroot env cuda-13.0-3f9a1c0de2b7.tar.zst)\"",
    .least = 1,
    .most = 1,
    .run = run,
};
