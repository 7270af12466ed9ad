#include "emit/dialects.h"
#include "emit/xla.h"
#include "options.h"
#include "output.h"
#include "smoke/smoke.h"
#include "store/sysroot.h"
#include "store/uses.h"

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

static bool check_targets(const struct call *call, const Manifest *manifest, struct error *err)
{
    g_autoptr(GPtrArray) toolkits = manifest_toolkits(manifest);
    if (toolkits->len == 0)
        return fail(err, NULL, "%s holds no GPU toolkit for XLA to use", argument(call, 0));
    return smoke_check_targets(option_list(call, "arch"), toolkits, "this tree's toolkit", err);
}

static bool print_for_xla(const struct call *call, const Sysroot *sysroot, struct error *err)
{
    const Manifest *manifest = sysroot->manifest;
    if (!manifest_check_platform(manifest, sysroot->root, err) || !check_targets(call, manifest, err))
        return false;
    g_autoptr(GPtrArray) options = xla_options(manifest, sysroot->root, option_list(call, "arch"));
    g_autofree char *lines = xla_bazelrc(options, err);
    if (!lines)
        return false;
    json_auto_t *gaps = xla_gaps(manifest);
    g_autofree char *missing = xla_describe(gaps);
    if (*missing)
        warn("the tree lacks for XLA: %s", missing);
    if (!option_flag(call, "arch"))
        warn("these lines build for the default targets; name yours with --arch");

    result_set(call, "id", json_string(digest_hex(&manifest->id).text));
    result_set(call, "options", json_of_strings(options));
    result_set(call, "xla_packages", json_incref(gaps));
    say_verbatim(lines);
    return true;
}

static bool print_workspace(const struct call *call, const Sysroot *sysroot, struct error *err)
{
    g_autoptr(GPtrArray) downloads = strings_new();
    g_autofree char *lines = xla_workspace(sysroot->manifest, sysroot->root, downloads, err);
    if (!lines)
        return false;
    g_autofree char *list = strings_join(downloads, "; ");
    warn("XLA's rules will still download: %s", list);
    result_set(call, "id", json_string(digest_hex(&sysroot->manifest->id).text));
    result_set(call, "workspace", json_string(lines));
    result_set(call, "downloads", json_of_strings(downloads));
    say_verbatim(lines);
    return true;
}

/* Lines that are kept in a file outlast any sign of use that gc could see. */
static void pin_for_a_file(const Sysroot *sysroot)
{
    struct hex id = digest_hex(&sysroot->manifest->id);
    AUTO_ERROR struct error why = {0};
    if (sysroot->lock < 0)
        return;
    if (pin_set(&sysroot->manifest->id, true, &why))
        note("pinned the tree, so that `store gc` keeps it; `gpuroot store unpin %.12s` lets it go", id.text);
    else
        warn("`store gc` may remove the tree; ask the store's owner to run `gpuroot store pin %.12s`", id.text);
}

static bool run(struct call *call, struct error *err)
{
    bool for_xla = same(option_text(call, "format"), "xla");
    if (option_flag(call, "arch") && !for_xla)
        return fail(err, NULL, "--arch needs --format xla");
    g_autoptr(Sysroot) sysroot = sysroot_use(argument(call, 0), CHECK_TIMES, &call->work, err);
    if (!sysroot)
        return false;
    if (for_xla || same(option_text(call, "format"), "xla-workspace")) {
        bool printed = for_xla ? print_for_xla(call, sysroot, err) : print_workspace(call, sysroot, err);
        if (printed)
            pin_for_a_file(sysroot);
        return printed;
    }
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(GPtrArray) settings = environment_on_this_machine(sysroot->manifest, sysroot->root, warnings, err);
    if (!settings)
        return false;
    const char *dialect = option_flag(call, "format") ? option_text(call, "format") : "sh";
    if (same(dialect, "lua") || same(dialect, "tcl"))
        pin_for_a_file(sysroot);
    else
        warn_of_the_shell(sysroot->root, warnings);
    EACH (const char, warning, warnings->texts)
        warn("%s", warning);

    result_set(call, "id", json_string(digest_hex(&sysroot->manifest->id).text));
    result_set(call, "warnings", json_of_strings(warnings->texts));
    set_result(call, settings);
    g_autofree char *script = dialect_script(dialect, settings);
    say_verbatim(script);
    return true;
}

const struct subcommand command_env = {
    .name = "env",
    .arguments = "SYSROOT",
    .summary = "print shell lines for building without a sandbox",
    .description =
        "Prints the variables that point make, CMake, XLA and PyTorch at the tree's compilers and libraries.",
    .options = "format arch",
    .examples = "eval \"$(gpuroot env cuda-13.0-3f9a1c0de2b7.tar.zst)\"\n"
                "gpuroot env tree --format xla --arch sm_90 >>.bazelrc",
    .least = 1,
    .most = 1,
    .run = run,
};
