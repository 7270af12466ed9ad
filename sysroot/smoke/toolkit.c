#include "base/depfile.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "smoke/device_code.h"
#include "smoke/trial.h"

struct kernel {
    struct trial *trial;
    const struct toolkit *toolkit;
    const struct proof *proof;
    GPtrArray *gpus; /* "TARGET NAME", by device number */
    char *no_gpu;    /* the reason, then perhaps a tab and details */
    GPtrArray *targets;
    int device; /* to run on, or -1 */
};

static bool probe(struct kernel *kernel)
{
    const struct platform *target = manifest_cross_target(kernel->trial->manifest);
    if (target) {
        kernel->no_gpu = g_strconcat("it is for ", target->name, NULL);
        return true;
    }
    const struct proof *proof = kernel->proof;
    if (!trial_write(kernel->trial, proof->probe, NULL)
        || !trial_build(kernel->trial, "gpu", proof->probe, "probe", proof->probe_flags))
        return false;
    g_autofree char *output = trial_step(kernel->trial, "gpu", LIST("./probe"));
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
    EACH_STRING (line, lines)
        if (g_str_has_prefix(line, "gpu "))
            strings_add(kernel->gpus, line + 4);
    kernel->no_gpu = text_find(output, "^none (.*)$");
    if (!output)
        return false;
    return kernel->no_gpu || kernel->gpus->len
        || trial_fail(kernel->trial, "gpu", "the probe named neither a GPU nor a reason");
}

/* "sm_90a" and "gfx90a:xnack-" are both for the GPU that their start names. */
static char *plain_target(const char *target)
{
    return text_find(target, "^(sm_\\d+|gfx[0-9a-f]+)");
}

static GPtrArray *compiler_command(const struct kernel *kernel, const char *const *targets, const GPtrArray *flags)
{
    GPtrArray *argv = strings_new();
    strings_add(argv, kernel->toolkit->compiler);
    EACH_STRING (target, targets)
        trial_add_target_flags(kernel->trial, argv, target);
    strings_add_all(argv, strings_vector(flags));
    return argv;
}

static bool choose_targets(struct kernel *kernel)
{
    EACH_STRING (target, strings_vector(kernel->trial->options->targets))
        if (text_matches(target, kernel->toolkit->targets))
            strings_add_once(kernel->targets, target);
    if (kernel->targets->len)
        return true;

    g_autoptr(GPtrArray) wanted = strings_of(strings_vector(kernel->toolkit->default_targets));
    EACH (const char, gpu, kernel->gpus)
        g_ptr_array_add(wanted, g_strndup(gpu, strcspn(gpu, " ")));
    EACH (const char, target, wanted) {
        g_autoptr(GPtrArray) argv = compiler_command(kernel, LIST(target), kernel->proof->try_flags);
        AUTO_OUTCOME struct outcome outcome = {0};
        if (!sandbox_run(kernel->trial->sandbox, strings_vector(argv), true, &outcome, kernel->trial->err))
            return false;
        if (outcome.status >= STATUS_NOT_STARTED) /* which is not the compiler's "no" */
            return trial_fail(kernel->trial, "compile", "%s exited with %d: %s", kernel->toolkit->compiler,
                              outcome.status, outcome.output);
        if (outcome.status == 0)
            strings_add_once(kernel->targets, target);
    }
    if (kernel->targets->len == 0) /* the real compile will say what is wrong */
        strings_add(kernel->targets, wanted->pdata[0]);
    return true;
}

/* NVIDIA's code also runs on the later GPUs of its generation, unless a letter ties it to one. */
static bool runs_on(const char *target, const char *gpu)
{
    g_autofree char *built = plain_target(target);
    g_autofree char *present = plain_target(gpu);
    if (!present || !text_matches(target, "^sm_\\d+$") || strlen(built) != strlen(present))
        return same(built, present);
    return strncmp(built, present, strlen(built) - 1) == 0 && strcmp(built, present) <= 0;
}

static void choose_device(struct kernel *kernel)
{
    for (guint i = 0; i < kernel->gpus->len && kernel->device < 0; i++)
        EACH (const char, target, kernel->targets)
            if (runs_on(target, kernel->gpus->pdata[i]))
                kernel->device = (int)i;
    if (kernel->device >= 0 || kernel->no_gpu)
        return;
    g_autofree char *gpus = strings_join(kernel->gpus, ", ");
    kernel->no_gpu = g_strdup_printf("no code was built for the GPU here (%s)", gpus);
}

static bool run_compiler(const struct kernel *kernel, const char *name, const GPtrArray *flags, const char *const *rest)
{
    g_autoptr(GPtrArray) argv = compiler_command(kernel, strings_vector(kernel->targets), flags);
    strings_add_all(argv, rest);
    g_autofree char *output = trial_step(kernel->trial, name, strings_vector(argv));
    g_autofree char *targets = strings_join(kernel->targets, ", ");
    if (output)
        trial_record(kernel->trial, name, "passed", "for %s", targets);
    return output != NULL;
}

static bool check_depfile(const struct trial *trial)
{
    g_autoptr(GBytes) text = trial_read(trial, "sort.d");
    if (!text)
        return false;
    g_autoptr(GPtrArray) paths = depfile_prerequisites(g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "");
    g_autoptr(GHashTable) files = string_set_new();
    EACH (const char, spelled, paths) {
        if (g_strv_contains(LIST("sort.cc", "gpu.h", "./gpu.h"), spelled))
            continue;
        char *path = sandbox_tree_path(trial->sandbox, spelled);
        if (!path)
            return trial_fail(trial, "depfile", "the compiler read %s, which is not in the manifest", spelled);
        g_hash_table_add(files, path);
    }
    if (g_hash_table_size(files) == 0)
        return trial_fail(trial, "depfile", "the compiler's depfile names no header");
    trial_record(trial, "depfile", "passed", "all %u headers are in the manifest%s", g_hash_table_size(files),
                 manifest_is_closed(trial->manifest) ? "" : " or the borrowed host toolchain");
    return true;
}

static bool check_device_code(const struct kernel *kernel)
{
    g_autoptr(GBytes) program = trial_read(kernel->trial, "sort");
    if (!program)
        return false;
    g_autoptr(GPtrArray) found =
        device_code_targets(g_bytes_get_data(program, NULL), g_bytes_get_size(program), KERNEL);
    g_autoptr(GPtrArray) plain = strings_new();
    EACH (const char, target, found)
        g_ptr_array_add(plain, plain_target(target));
    EACH (const char, target, kernel->targets) {
        g_autofree char *wanted = plain_target(target);
        if (!strings_contain(plain, wanted))
            return trial_fail(kernel->trial, "device-code", "the program has no code of its kernel for %s", target);
        strings_add_once(kernel->trial->targets, target);
    }
    g_autofree char *targets = strings_join(found, ", ");
    trial_record(kernel->trial, "device-code", "passed", "for %s", targets);
    return true;
}

/* A status of 0 alone could be that of a library which called exit(). */
static bool check_program(const struct trial *trial, const char *name, const char *program, const char *argument)
{
    if (!trial_can_start(trial, name))
        return true;
    g_autofree char *output = trial_start(trial, name, program, argument);
    if (!output)
        return false;
    g_autofree char *verdict = text_find(output, "^verdict: (.+)$");
    if (!verdict)
        return trial_fail(trial, name, "%s ended before it gave its verdict", program);
    trial_record(trial, name, "passed", "%s", verdict);
    return true;
}

static bool check_on_gpu(const struct kernel *kernel, const char *name, const char *program)
{
    g_autofree char *device = g_strdup_printf("%d", kernel->device);
    if (kernel->device >= 0)
        return check_program(kernel->trial, name, program, device);
    g_auto(GStrv) parts = g_strsplit(kernel->no_gpu, "\t", 2);
    trial_record(kernel->trial, name, "skipped", "NOT run: %s%s%s%s", parts[0], parts[1] ? " (" : "",
                 parts[1] ? parts[1] : "", parts[1] ? ")" : "");
    return true;
}

static bool check_kernel(struct kernel *kernel)
{
    struct trial *trial = kernel->trial;
    g_autofree char *wrapper = path_join(WRAPPER_DIRECTORY, kernel->toolkit->compiler);
    if (!manifest_find(trial->manifest, wrapper)) {
        trial_record(trial, "compile", "skipped", "the tree was packed without %s's compiler", trial->toolkit->name);
        strings_addf(trial->not_run, "the tree has no compiler for %s", trial->toolkit->name);
        kernel->device = kernel->gpus->len ? 0 : -1;
        choose_device(kernel);
        return true;
    }
    if (!trial_write(trial, "sort.cc", NULL) || !choose_targets(kernel))
        return false;
    choose_device(kernel);
    if (!run_compiler(kernel, "compile", kernel->proof->compile_flags,
                      LIST("-c", "sort.cc", "-o", "sort.o", "-MD", "-MF", "sort.d"))
        || !check_depfile(trial)
        || !run_compiler(kernel, "link", kernel->proof->link_flags, LIST("sort.o", "-o", "sort"))
        || !check_device_code(kernel) || !check_program(trial, "load", "./sort", NULL)
        || !trial_entry_points(trial, kernel->targets->pdata[0]) || !check_on_gpu(kernel, "kernel", "./sort"))
        return false;
    if (kernel->device >= 0)
        strings_add(trial->ran_on, kernel->gpus->pdata[kernel->device]);
    else
        g_ptr_array_add(trial->not_run, g_strndup(kernel->no_gpu, strcspn(kernel->no_gpu, "\t")));
    return true;
}

static bool check_guest(const struct kernel *kernel, const struct description *guest)
{
    const struct trial *trial = kernel->trial;
    const struct proof *proof = guest->proof;
    g_autofree char *version = g_strconcat(guest->name, "-version", NULL);
    g_autoptr(GPtrArray) flags = strings_of(strings_vector(proof->flags));
    strings_add_all(flags, strings_vector(kernel->proof->runtime_flags));
    if (!trial_write(trial, proof->program, NULL) || !trial_build(trial, version, proof->program, "guest", flags))
        return false;
    if (guest->link_only->len) {
        trial_record(trial, version, "skipped", "linked, but NOT run: the tree was packed with --link-only");
        return true;
    }
    if (!check_program(trial, version, "./guest", NULL))
        return false;
    if (!proof->run)
        return true;
    g_autofree char *on_gpu = g_strconcat(guest->name, "-", proof->run, NULL);
    return check_on_gpu(kernel, on_gpu, "./guest");
}

static bool check_all(struct kernel *kernel)
{
    const struct trial *trial = kernel->trial;
    if (!trial_write(trial, "gpu.h", NULL) || !probe(kernel) || !check_kernel(kernel))
        return false;
    EACH (const struct description, guest, trial->manifest->installed) {
        bool has_program = guest->proof && guest->proof->program;
        if (has_program && description_belongs(guest, trial->toolkit) && !check_guest(kernel, guest))
            return false;
    }
    return true;
}

bool trial_toolkit(struct trial *trial)
{
    const struct description *component = trial->toolkit;
    if (!strings_contain(component->libraries, component->toolkit->runtime)) {
        trial_record(trial, "compile", "skipped", "the tree was packed without %s's runtime", component->name);
        strings_addf(trial->not_run, "the tree has no runtime for %s", component->name);
        return true;
    }
    g_autoptr(GPtrArray) gpus = strings_new();
    g_autoptr(GPtrArray) targets = strings_new();
    struct kernel kernel = {trial, component->toolkit, component->proof, gpus, NULL, targets, -1};
    bool passed = check_all(&kernel);
    g_free(kernel.no_gpu);
    return passed;
}
