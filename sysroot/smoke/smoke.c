#include "smoke/smoke.h"

#include "base/text.h"
#include "smoke/trial.h"

bool smoke_check_targets(const GPtrArray *targets, const GPtrArray *toolkits, const char *whose, struct error *err)
{
    EACH_STRING (target, strings_vector(targets)) {
        bool known = false;
        EACH (const struct toolkit, toolkit, toolkits)
            known |= text_matches(target, toolkit->targets);
        if (!known)
            return fail(err, NULL, "--arch %s: not a target of %s", target, whose)
                || hint(err, "write CUDA's like sm_90 and ROCm's like gfx90a");
    }
    return true;
}

static bool check_targets(const struct smoke_options *options, const Manifest *manifest, struct error *err)
{
    g_autoptr(GPtrArray) toolkits = manifest_toolkits(manifest);
    return smoke_check_targets(options->targets, toolkits, "this tree's toolkit", err);
}

static void add_includes(const Manifest *manifest, const struct description *component, GString *includes)
{
    EACH (const char, header, component->main_headers) {
        bool packed = false;
        EACH (const char, directory, component->include_directories) {
            g_autofree char *path = path_join(directory, header);
            packed |= manifest_find(manifest, path) != NULL;
        }
        if (packed)
            g_string_append_printf(includes, "#include <%s>\n", header);
    }
}

/* Those of interface libraries go to `interfaces`. */
static void add_link_flags(const struct trial *trial, const struct description *component, GPtrArray *flags,
                           GPtrArray *interfaces)
{
    const Manifest *manifest = trial->manifest;
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        const char *name = path_name(file->path);
        if (!g_str_has_suffix(name, ".so") || !patterns_match(component->link, name))
            continue;
        g_autofree char *directory = path_parent(file->path);
        g_autofree char *flag = g_strconcat("-l:", name, NULL);
        if (!strings_contain(component->library_directories, directory))
            continue;
        bool is_interface = strings_contain(component->link_only, name);
        strings_add_once(is_interface ? interfaces : flags, flag);
        if (is_interface)
            strings_add_once(trial->not_loaded, name);
    }
}

static bool check_interfaces(const struct trial *trial, const GPtrArray *flags)
{
    if (flags->len == 0)
        return true;
    if (!trial_build(trial, "interfaces", "libraries.cc", "interfaces", flags))
        return false;
    trial_record(trial, "interfaces", "passed", "it links against %u interface libraries, which cannot be loaded",
                 flags->len);
    return true;
}

/* One C++ program includes each library's main header and loads them all. With no toolkit it proves the host's. */
static bool check_libraries(const struct trial *trial)
{
    g_autoptr(GString) includes = g_string_new(NULL);
    g_autoptr(GPtrArray) flags = strings_new();
    g_autoptr(GPtrArray) interfaces = strings_new();
    EACH (const struct description, component, trial->manifest->installed) {
        if (!description_belongs(component, trial->toolkit))
            continue;
        add_includes(trial->manifest, component, includes);
        add_link_flags(trial, component, flags, interfaces);
    }
    g_autofree char *source = text_template("libraries.cc.in", LIST("includes", includes->str));
    if (!trial_write(trial, "libraries.cc", source)
        || !trial_build(trial, "libraries", "libraries.cc", "libraries", flags))
        return false;
    if (!trial_can_start(trial, "libraries"))
        return check_interfaces(trial, interfaces);
    g_autofree char *output = trial_start(trial, "libraries", "./libraries", NULL);
    if (!output)
        return false;
    if (!text_matches(output, "^loaded$"))
        return trial_fail(trial, "libraries", "the program ended before it had loaded");
    trial_record(trial, "libraries", "passed", "a C++ program compiles, and loads %u of the tree's libraries",
                 flags->len);
    return check_interfaces(trial, interfaces);
}

static bool run_checks(struct trial *trial)
{
    EACH (const struct description, component, trial->manifest->installed) {
        if (!component->toolkit)
            continue;
        trial->toolkit = component;
        if (!check_libraries(trial) || !trial_toolkit(trial))
            return false;
    }
    if (!trial->toolkit) {
        strings_add(trial->not_run, "the tree has no GPU toolkit");
        if (!check_libraries(trial))
            return false;
    }
    g_autofree char *why = strings_join(trial->not_run, "; ");
    return !trial->options->require_gpu || trial->not_run->len == 0
        || trial_fail(trial, "require-gpu", "kernel NOT run: %s", why)
        || hint(trial->err, "run it where there is a GPU with a driver for this toolkit, or leave out --require-gpu");
}

static const char *what_was_done(const struct trial *trial)
{
    if (!trial_starts_programs(trial))
        return "compiled and linked, but NOT loaded,";
    return manifest_cross_target(trial->manifest) ? "compiled, linked and loaded under qemu"
                                                  : "compiled, linked and loaded";
}

static char *summarise(const struct trial *trial, bool passed)
{
    GString *text = g_string_new(NULL);
    g_autofree char *targets = strings_join(trial->targets, ", ");
    g_autofree char *gpus = strings_join(trial->ran_on, ", ");
    g_autofree char *why = strings_join(trial->not_run, "; ");
    if (passed)
        g_string_append_printf(text, "%s %s%s", what_was_done(trial), *targets ? "for " : "a C++ program", targets);
    g_string_append_printf(text, "%s (%s%s)", passed ? "" : "FAILED", sandbox_description(trial->sandbox),
                           manifest_is_closed(trial->manifest) ? "" : ", with the host's compiler borrowed");
    g_autofree char *not_loaded = strings_join(trial->not_loaded, ", ");
    if (*not_loaded)
        g_string_append_printf(text, "; linked but NOT loaded, being interfaces: %s", not_loaded);
    if (*gpus)
        g_string_append_printf(text, "; kernel ran on %s", gpus);
    if (*why || !*gpus)
        g_string_append_printf(text, "; kernel NOT run%s%s", *why ? ": " : "", why);
    return g_string_free(text, FALSE);
}

bool smoke_run(const char *root, const Manifest *manifest, const struct smoke_options *options, struct work *work,
               json_t *result, struct error *err)
{
    if (!check_targets(options, manifest, err))
        return false;
    g_autoptr(Sandbox) sandbox = sandbox_open(root, manifest, &options->sandbox, err);
    if (!sandbox)
        return false;
    g_autoptr(GPtrArray) targets = strings_new();
    g_autoptr(GPtrArray) ran_on = strings_new();
    g_autoptr(GPtrArray) not_run = strings_new();
    g_autoptr(GPtrArray) not_loaded = strings_new();
    struct trial trial = {.root = root,
                          .manifest = manifest,
                          .options = options,
                          .sandbox = sandbox,
                          .work = work,
                          .checks = json_array(),
                          .err = err,
                          .targets = targets,
                          .ran_on = ran_on,
                          .not_run = not_run,
                          .not_loaded = not_loaded};
    bool passed = run_checks(&trial);

    g_autofree char *summary = summarise(&trial, passed);
    json_object_update_new(result,
                           json_pack("{s:s, s:s, s:b, s:b, s:o, s:o, s:o, s:o}", "id", digest_hex(&manifest->id).text,
                                     "sandbox", sandbox_kind_names[sandbox_kind(sandbox)], "passed", passed,
                                     "kernel_ran", ran_on->len > 0, "targets", json_of_strings(targets), "gpus",
                                     json_of_strings(ran_on), "summary", json_text(summary), "checks", trial.checks));
    json_object_set_new(result, "not_loaded", json_of_strings(not_loaded));
    return passed;
}
