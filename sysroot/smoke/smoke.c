#include "smoke/smoke.h"

#include "base/text.h"
#include "smoke/trial.h"

/* Of the `recipes`, the toolkit that spells its targets like this one; it must be in `manifest` if that is given. */
static bool is_known_target(const GPtrArray *recipes, const Manifest *manifest, const char *target)
{
    EACH (const Recipe, recipe, recipes)
        if (recipe->toolkit && text_matches(target, json_get_text(recipe->toolkit, "targets"))
            && (!manifest || manifest_component(manifest, recipe->name)))
            return true;
    return false;
}

static bool check_targets(const struct smoke_options *options, const Manifest *manifest, struct error *err)
{
    g_autoptr(GPtrArray) recipes = options->targets && options->targets->len ? recipes_built_in() : NULL;
    EACH_STRING (target, recipes ? strings_vector(options->targets) : NULL)
        if (!is_known_target(recipes, manifest, target))
            return fail(err, NULL, "--arch %s: not a target of %s", target,
                        manifest ? "this tree's toolkit" : "CUDA or ROCm")
                || hint(err, "write CUDA's like sm_90 and ROCm's like gfx90a");
    return true;
}

bool smoke_validate(const struct smoke_options *options, struct error *err)
{
    return check_targets(options, NULL, err);
}

static void add_library(const Manifest *manifest, const Recipe *recipe, const struct library *library,
                        GString *includes, GPtrArray *flags)
{
    g_autofree char *header =
        g_strdup_printf("%s/include/%s", recipe->directory, library->header ? library->header : "");
    if (manifest_find(manifest, header))
        g_string_append_printf(includes, "#include <%s>\n", library->header);
    g_autofree char *directory = path_join(recipe->directory, "lib");
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        const char *name = path_below(file->path, directory);
        if (name && g_str_has_suffix(name, ".so") && patterns_match(library->link, name))
            strings_addf(flags, "-l:%s", name);
    }
}

/* One C++ program includes each library's main header and loads them all. With no toolkit it proves the host's. */
static bool check_libraries(const struct trial *trial)
{
    g_autoptr(GString) includes = g_string_new(NULL);
    g_autoptr(GPtrArray) flags = strings_new();
    EACH (const Recipe, recipe, trial->recipes)
        if (manifest_component(trial->manifest, recipe->name)
            && (same(recipe->name, trial->component) || same(recipe->inside, trial->component)))
            EACH (const struct library, library, recipe->libraries)
                add_library(trial->manifest, recipe, library, includes, flags);

    g_autofree char *source = text_template("libraries.cc.in", LIST("includes", includes->str));
    if (!trial_write(trial, "libraries.cc", source)
        || !trial_build(trial, "libraries", "libraries.cc", "libraries", flags))
        return false;
    g_autofree char *output = trial_step(trial, "libraries", LIST("./libraries"));
    if (output)
        trial_record(trial, "libraries", "passed", "a C++ program compiles, and loads %u of the tree's libraries",
                     flags->len);
    return output != NULL;
}

static bool run_checks(struct trial *trial)
{
    EACH (const Recipe, recipe, trial->recipes) {
        if (!recipe->toolkit || !manifest_component(trial->manifest, recipe->name))
            continue;
        trial->component = recipe->name;
        if (!check_libraries(trial) || !trial_toolkit(trial, recipe))
            return false;
    }
    if (!trial->component) {
        trial->component = "host";
        strings_add(trial->not_run, "the tree has no GPU toolkit");
        if (!check_libraries(trial))
            return false;
    }
    g_autofree char *why = strings_join(trial->not_run, "; ");
    return !trial->options->require_gpu || trial->not_run->len == 0
        || trial_fail(trial, "require-gpu", "kernel NOT run: %s", why)
        || hint(trial->err, "run it where there is a GPU with a driver for this toolkit, or leave out --require-gpu");
}

static char *summarise(const struct trial *trial, bool passed)
{
    GString *text = g_string_new(NULL);
    g_autofree char *targets = strings_join(trial->targets, ", ");
    g_autofree char *gpus = strings_join(trial->ran_on, ", ");
    g_autofree char *why = strings_join(trial->not_run, "; ");
    if (passed)
        g_string_append_printf(text, "compiled, linked and loaded %s%s", *targets ? "for " : "a C++ program", targets);
    g_string_append_printf(text, "%s (%s%s)", passed ? "" : "FAILED", sandbox_description(trial->sandbox),
                           manifest_is_closed(trial->manifest) ? "" : ", with the host's compiler borrowed");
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
    const struct sandbox_options confinement = {.kind = options->sandbox, .host_cxx = options->host_cxx};
    g_autoptr(Sandbox) sandbox = sandbox_open(root, manifest, &confinement, err);
    if (!sandbox)
        return false;
    g_autoptr(GPtrArray) recipes = recipes_built_in();
    g_autoptr(GPtrArray) targets = strings_new();
    g_autoptr(GPtrArray) ran_on = strings_new();
    g_autoptr(GPtrArray) not_run = strings_new();
    struct trial trial = {manifest, options, sandbox, work, recipes, json_array(), NULL, err, targets, ran_on, not_run};
    bool passed = run_checks(&trial);

    g_autofree char *summary = summarise(&trial, passed);
    json_object_update_new(result,
                           json_pack("{s:s, s:s, s:b, s:b, s:o, s:o, s:o, s:o}", "id", digest_hex(&manifest->id).text,
                                     "sandbox", sandbox_kind_names[sandbox_kind(sandbox)], "passed", passed,
                                     "kernel_ran", ran_on->len > 0, "targets", json_of_strings(targets), "gpus",
                                     json_of_strings(ran_on), "summary", json_text(summary), "checks", trial.checks));
    return passed;
}
