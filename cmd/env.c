#include "emit/environment.h"
#include "options.h"
#include "output.h"
#include "store/sysroot.h"

static void set_result(const struct call *call, const GPtrArray *settings)
{
    json_t *variables = json_object();
    json_t *unset = json_array();
    EACH (const struct setting, setting, settings) {
        if (setting->change == CHANGE_UNSET)
            json_array_append_new(unset, json_string(setting->name));
        else
            json_object_set_new(variables, setting->name, json_text(setting->value));
    }
    result_set(call, "variables", variables);
    result_set(call, "unset", unset);
}

static void warn_of_the_shell(const char *root, Warnings *warnings)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GPtrArray) shadowing = environment_shadowing((const char *const *)environment, root);
    EACH (const char, name, shadowing)
        warnings_add(warnings, "%s=%s can put other files before the tree's; unset it, or use `gpuroot exec`", name,
                     g_getenv(name));
    const char *earlier = g_getenv("GPUROOT");
    if (earlier && *earlier && !same(earlier, root))
        warnings_add(
            warnings,
            "this shell is already set up for %s, which stays on its search paths; use a new shell, or `gpuroot exec`",
            earlier);
}

static bool run(struct call *call, struct error *err)
{
    g_autoptr(Sysroot) sysroot = sysroot_use(argument(call, 0), CHECK_TIMES, &call->work, err);
    if (!sysroot)
        return false;
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(GPtrArray) settings = environment_on_this_machine(sysroot->manifest, sysroot->root, warnings, err);
    if (!settings)
        return false;
    warn_of_the_shell(sysroot->root, warnings);
    EACH (const char, warning, warnings->texts)
        warn("%s", warning);

    result_set(call, "id", json_string(digest_hex(&sysroot->manifest->id).text));
    result_set(call, "warnings", json_of_strings(warnings->texts));
    set_result(call, settings);
    g_autofree char *script = environment_script(settings);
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
