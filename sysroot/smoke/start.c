/* Another CPU's programs start under the machine's qemu-user, outside the sandbox but on the tree's own loader. */
#include "smoke/trial.h"

static char *find_emulator(const struct platform *target)
{
    g_autofree char *plain = g_strconcat("qemu-", target->cpu, NULL);
    g_autofree char *linked_statically = g_strconcat(plain, "-static", NULL);
    char *found = g_find_program_in_path(plain);
    return found ? found : g_find_program_in_path(linked_statically);
}

bool trial_starts_programs(const struct trial *trial)
{
    const struct platform *target = manifest_cross_target(trial->manifest);
    g_autofree char *emulator = target ? find_emulator(target) : NULL;
    return !target || emulator;
}

bool trial_can_start(const struct trial *trial, const char *name)
{
    if (trial_starts_programs(trial))
        return true;
    trial_record(trial, name, "skipped", "linked, but NOT loaded: qemu-%s is not installed",
                 manifest_cross_target(trial->manifest)->cpu);
    return false;
}

/* Adds the directories of the target's C and C++ libraries, and gives its loader; or NULL. */
static char *find_runtime(const struct trial *trial, const struct platform *target, GPtrArray *directories)
{
    char *loader = NULL;
    const Manifest *manifest = trial->manifest;
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        bool is_loader = same(path_name(file->path), path_name(target->loader));
        if (is_loader && !loader)
            loader = path_join(trial->root, file->path);
        if (is_loader || same(path_name(file->path), "libstdc++.so.6"))
            g_ptr_array_add(directories, path_parent(file->path));
    }
    return loader;
}

static char *emulate(const struct trial *trial, const struct platform *target, const char *name, const char *program,
                     const char *argument)
{
    g_autoptr(GPtrArray) directories = strings_of_json(json_object_get(trial->manifest->document, "library_path"));
    g_autofree char *loader = find_runtime(trial, target, directories);
    if (!loader)
        return null_after(trial_fail(trial, name, "the cross compiler came without %s", path_name(target->loader)));
    g_autoptr(GPtrArray) absolute = strings_new();
    EACH (const char, directory, directories)
        g_ptr_array_add(absolute, path_join(trial->root, directory));
    g_autofree char *library_path = strings_join(absolute, ":");
    g_autofree char *emulator = find_emulator(target);
    const struct command command = {
        .argv = LIST(emulator, loader, "--inhibit-cache", "--library-path", library_path, program, argument),
        .environment = LIST("LC_ALL=C"),
        .directory = sandbox_work(trial->sandbox),
        .capture = true,
    };
    AUTO_OUTCOME struct outcome outcome = {0};
    if (!process_run(&command, &outcome, trial->err))
        return NULL;
    if (outcome.status == 0)
        return g_steal_pointer(&outcome.output);
    g_autofree char *cause = trial_cause(outcome.output);
    return null_after(trial_fail(trial, name, "under %s, %s exited with %d: %s", path_name(emulator), program,
                                 outcome.status, cause));
}

char *trial_start(const struct trial *trial, const char *name, const char *program, const char *argument)
{
    const struct platform *target = manifest_cross_target(trial->manifest);
    return target ? emulate(trial, target, name, program, argument) : trial_step(trial, name, LIST(program, argument));
}
