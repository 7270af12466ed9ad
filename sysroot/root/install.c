#include "root/install.h"

#include "base/machine.h"
#include "base/text.h"
#include "root/walk.h"

#include <fnmatch.h>

static bool has_any(const char *root, const char *const *patterns)
{
    EACH_STRING (pattern, patterns) {
        g_autoptr(GPtrArray) found = path_glob(root, pattern);
        if (found->len)
            return true;
    }
    return false;
}

/* The directories that the detours lead to from `root`: for each pattern all its matches, or only the newest. */
static GPtrArray *follow(const GPtrArray *detours, const char *root, bool newest)
{
    GPtrArray *directories = strings_new();
    g_autofree char *real = path_real(root);
    EACH (const struct detour, detour, detours) {
        const char *from = !detour->when || fnmatch(detour->when, root, 0) == 0 ? root : real;
        if (!from || (detour->when && fnmatch(detour->when, from, 0) != 0))
            continue;
        g_autofree char *unless = detour->unless ? text_fill(detour->unless, LIST("base", path_name(from))) : NULL;
        if (unless && has_any(from, LIST(unless)))
            continue;
        EACH (const char, to, detour->to) {
            g_autofree char *pattern = text_fill(to, LIST("base", path_name(from)));
            g_autoptr(GPtrArray) found = path_glob(from, pattern);
            for (guint i = newest && found->len ? found->len - 1 : 0; i < found->len; i++)
                if (is_directory(found->pdata[i]))
                    g_ptr_array_add(directories, path_absolute(found->pdata[i]));
        }
    }
    return directories;
}

/* From bin/nvcc, lib64 or targets/x86_64-linux/include up to the directory that holds them. */
static char *climb(const char *path)
{
    char *root = is_directory(path) ? g_strdup(path) : path_parent(path);
    for (;;) {
        g_autofree char *parent = path_parent(root);
        if (!g_strv_contains(LIST("bin", "lib", "lib64", "include", "stubs", "targets", "llvm", MACHINE_MULTIARCH,
                                  MACHINE_CUDA_TARGET),
                             path_name(root)))
            return root;
        g_free(root);
        root = g_steal_pointer(&parent);
    }
}

/* The root with one of the recipe's markers that `path` is, lies in or leads to; or NULL. */
static char *locate(const Recipe *recipe, const char *path)
{
    g_autofree char *real = path_real(path);
    if (!real)
        return NULL;
    g_autoptr(GPtrArray) candidates = strings_new();
    g_ptr_array_add(candidates, climb(path));
    strings_add(candidates, path);
    g_ptr_array_add(candidates, climb(real));
    g_ptr_array_extend_and_steal(candidates,
                                 follow(recipe->redirects, is_directory(path) ? path : candidates->pdata[0], true));
    EACH (const char, candidate, candidates)
        if (has_any(candidate, strings_vector(recipe->markers)))
            return g_strdup(candidate);
    return NULL;
}

void install_add_root(struct component *component, const char *root)
{
    g_autofree char *real = path_real(root);
    EACH (const struct install, known, component->installs)
        if (same(known->real, real))
            return;
    if (!real)
        return;
    const struct install install = {
        .root = g_strdup(root),
        .real = g_strdup(real),
        .shared = is_system_directory(real) || has_any(root, LIST("conda-meta", "bin/env", "include/stdio.h")),
    };
    g_ptr_array_add(component->installs, g_memdup2(&install, sizeof install));
}

bool install_add(struct component *component, const char *given, struct error *err)
{
    const Recipe *recipe = component->recipe;
    struct stat status;
    if (stat(given, &status) != 0)
        return fail_errno(err, given, "cannot find %s at %s", recipe->name, given);
    g_autofree char *path = path_absolute(given);
    if (S_ISDIR(status.st_mode) && access(path, R_OK | X_OK) != 0)
        return fail_errno(err, given, "cannot read %s", given);
    if (!S_ISDIR(status.st_mode) && !recipe->markers->len)
        return fail(err, given, "%s is not a directory", given) || hint(err, "name the directory that holds it");

    g_autofree char *root = locate(recipe, path);
    if (!root) /* one piece of a split install need not hold a marker */
        root = recipe->markers->len ? climb(path) : g_strdup(path);
    install_add_root(component, root);
    g_autoptr(GPtrArray) siblings = follow(recipe->siblings, root, false);
    EACH (const char, sibling, siblings)
        install_add_root(component, sibling);
    return true;
}

static void consider(const Recipe *recipe, const char *path, const char *how, GPtrArray *found, GPtrArray *seen)
{
    g_autofree char *absolute = path && *path ? path_absolute(path) : NULL;
    g_autofree char *root = NULL;
    if (absolute && recipe->markers->len)
        root = locate(recipe, absolute);
    else if (absolute && is_directory(absolute))
        root = g_strdup(absolute);
    g_autofree char *real = root ? path_real(root) : NULL;
    if (real && strings_add_once(seen, real))
        strings_add_all(found, LIST(root, how));
}

GPtrArray *install_discover(const Recipe *recipe)
{
    GPtrArray *found = strings_new();
    g_autoptr(GPtrArray) seen = strings_new();
    EACH (const char, variable, recipe->environment) {
        g_autofree char *how = g_strdup_printf("from $%s", variable);
        consider(recipe, g_getenv(variable), how, found, seen);
    }
    EACH (const char, program, recipe->programs) {
        g_autofree char *path = g_find_program_in_path(program);
        g_autofree char *how = g_strdup_printf("%s is on PATH", program);
        consider(recipe, path, how, found, seen);
    }
    EACH (const char, pattern, recipe->prefixes) {
        g_autoptr(GPtrArray) prefixes = path_glob(NULL, pattern);
        for (guint i = prefixes->len; i-- > 0;)
            consider(recipe, prefixes->pdata[i], "a usual place", found, seen);
    }
    return found;
}
