#include "emit/environment.h"

#include "base/loader.h"
#include "base/path.h"
#include "base/places.h"
#include "base/platform.h"
#include "base/text.h"
#include "emit/library_path.h"

struct settings {
    GPtrArray *list; /* struct setting */
    const Manifest *manifest;
    const char *root;
    bool has_host;
};

static void setting_free(void *data)
{
    struct setting *setting = data;
    g_free(setting->name);
    g_free(setting->value);
    g_free(setting);
}

/* The first setting of a name stands. */
static void add(const struct settings *settings, const char *name, const char *value, enum change change)
{
    EACH (const struct setting, known, settings->list)
        if (same(known->name, name))
            return;
    const struct setting setting = {g_strdup(name), g_strdup(value), change};
    g_ptr_array_add(settings->list, g_memdup2(&setting, sizeof setting));
}

static void add_path(const struct settings *settings, const char *name, const char *path)
{
    g_autofree char *value = g_strconcat(settings->root, "/", path, NULL);
    add(settings, name, value, CHANGE_SET);
}

static void add_search_path(const struct settings *settings, const char *name, const GPtrArray *directories,
                            enum change change)
{
    g_autoptr(GPtrArray) absolute = strings_new();
    EACH (const char, directory, directories)
        strings_addf(absolute, "%s/%s", settings->root, directory);
    g_autofree char *value = strings_join(absolute, ":");
    if (absolute->len)
        add(settings, name, value, change);
}

static void add_toolkit(const struct settings *settings, const struct toolkit *toolkit)
{
    g_autofree char *compiler = path_join(WRAPPER_DIRECTORY, toolkit->compiler);
    if (!manifest_find(settings->manifest, compiler))
        return;
    EACH (const struct variable, template, toolkit->environment) {
        if (!settings->has_host && g_str_has_suffix(template->value, "/c++"))
            continue;
        g_autofree char *value = text_fill(template->value, LIST("root", settings->root));
        add(settings, template->name, value,
            g_str_has_suffix(template->name, "_FLAGS") ? CHANGE_FIRST_FLAGS : CHANGE_SET);
    }
}

static void add_if_present(const Manifest *manifest, GPtrArray *directories, const char *parent, const char *name)
{
    g_autofree char *directory = path_join(parent, name);
    if (g_hash_table_contains(manifest->directories, directory))
        strings_add_once(directories, directory);
}

/* With a host toolchain, the machine's own packages must not answer: their headers are not the tree's. */
static void add_pkg_config(const struct settings *settings)
{
    g_autoptr(GPtrArray) directories = strings_new();
    EACH (const struct description, component, settings->manifest->installed) {
        EACH (const char, directory, component->library_directories)
            add_if_present(settings->manifest, directories, directory, "pkgconfig");
        add_if_present(settings->manifest, directories, component->directory, "share/pkgconfig");
    }
    if (!settings->has_host) {
        add_search_path(settings, "PKG_CONFIG_PATH", directories, CHANGE_FIRST_PATH);
        return;
    }
    if (directories->len == 0)
        strings_add(directories, "usr/lib/pkgconfig");
    add_search_path(settings, "PKG_CONFIG_LIBDIR", directories, CHANGE_SET);
}

/* By variables rather than in the wrappers, where a compiler cache would not see them. */
static void add_system_headers(const struct settings *settings)
{
    g_autoptr(GPtrArray) directories = strings_new();
    EACH (const struct description, component, settings->manifest->installed)
        if (component->system_headers)
            strings_add_all(directories, strings_vector(component->include_directories));
    add_search_path(settings, "C_INCLUDE_PATH", directories, CHANGE_FIRST_PATH);
    add_search_path(settings, "CPLUS_INCLUDE_PATH", directories, CHANGE_FIRST_PATH);
}

/* `last_programs` end the PATH. */
static void add_common(const struct settings *settings, const char *const *last_programs)
{
    add(settings, "GPUROOT", *settings->root ? settings->root : "/", CHANGE_SET);
    g_autoptr(GPtrArray) programs = strings_of(LIST(WRAPPER_DIRECTORY));
    EACH (const struct description, component, settings->manifest->installed) {
        EACH (const char, name, component->exports)
            if (text_matches(name, "\\A[A-Za-z_]\\w*\\z"))
                add_path(settings, name, component->directory);
        if (component->toolkit)
            add_toolkit(settings, component->toolkit);
        add_if_present(settings->manifest, programs, component->directory, "bin");
    }
    if (settings->has_host) {
        add_path(settings, "CC", WRAPPER_DIRECTORY "/cc");
        add_path(settings, "CXX", WRAPPER_DIRECTORY "/c++");
        add_path(settings, "AR", WRAPPER_DIRECTORY "/ar");
    }
    add_path(settings, "CMAKE_TOOLCHAIN_FILE", CMAKE_TOOLCHAIN);
    add_pkg_config(settings);
    add_system_headers(settings);
    strings_add_all(programs, last_programs);
    add_search_path(settings, "PATH", programs, CHANGE_FIRST_PATH);
}

GPtrArray *environment_alone(const Manifest *manifest, const char *root)
{
    const struct settings settings = {g_ptr_array_new_with_free_func(setting_free), manifest, root, true};
    add_common(&settings, LIST("usr/bin", "bin"));
    g_autoptr(GPtrArray) libraries = strings_of_json(json_object_get(manifest->document, "library_path"));
    strings_add_once(libraries, SYSTEM_LIBRARY_DIRECTORY); /* a borrowed toolchain's too */
    add_search_path(&settings, "LD_LIBRARY_PATH", libraries, CHANGE_FIRST_PATH);
    return settings.list;
}

static GPtrArray *names_under(const char *key)
{
    json_auto_t *document = json_embedded("environment.json");
    return strings_of_json(json_object_get(document, key));
}

static void unset_the_rest(const struct settings *settings, const char *key)
{
    g_autoptr(GPtrArray) names = names_under(key);
    EACH (const char, name, names)
        add(settings, name, NULL, CHANGE_UNSET);
}

static bool check_usable_here(const Manifest *manifest, const char *root, struct error *err)
{
    if (strpbrk(root, ":;\n") || !g_utf8_validate(root, -1, NULL))
        return fail(err, root, "%s cannot go on a search path: it has a \":\", \";\" or line break, or is not UTF-8",
                    root)
            || hint(err, "move the tree, or use `gpuroot run`");
    if (strpbrk(root, "$`\"\\") && manifest_find(manifest, WRAPPER_DIRECTORY "/nvcc"))
        return fail(err, root, "nvcc hands its own path to a shell, and %s has a $, `, \" or \\", root)
            || hint(err, "move the tree, or use `gpuroot run`");
    return manifest_check_platform(manifest, root, err);
}

/* From its file, since this program may have been linked statically against another. */
static void warn_of_an_old_glibc(const Manifest *manifest, Warnings *warnings)
{
    const char *needed = json_get_text(manifest->document, "compilers_glibc");
    AUTO_CONFINEMENT struct confinement machine = {.top = ""};
    g_autofree char *libc =
        needed ? loader_find(&machine, platform_here(), platform_here()->library_directories, "libc.so.6") : NULL;
    g_autofree char *present = libc ? binary_find_version(libc, " release version ") : NULL;
    if (present && g_str_has_suffix(present, "."))
        present[strlen(present) - 1] = '\0';
    if (present && strverscmp(needed, present) > 0)
        warnings_add(warnings,
                     "the tree's compilers need glibc %s, and this machine has %s; use `gpuroot run`, which brings the "
                     "tree's own",
                     needed, present);
}

GPtrArray *environment_on_this_machine(const Manifest *manifest, const char *root, Warnings *warnings,
                                       struct error *err)
{
    if (!check_usable_here(manifest, root, err))
        return NULL;
    warn_of_an_old_glibc(manifest, warnings);
    g_autoptr(GPtrArray) libraries = library_path_here(manifest, warnings, err);
    if (!libraries)
        return NULL;
    const struct settings settings = {g_ptr_array_new_with_free_func(setting_free), manifest, root,
                                      manifest_is_closed(manifest)};
    add_common(&settings, NULL);
    add_search_path(&settings, "LD_LIBRARY_PATH", libraries, CHANGE_FIRST_PATH);
    unset_the_rest(&settings, "stale");
    if (settings.has_host)
        unset_the_rest(&settings, "stale_with_a_host");
    return settings.list;
}

/* The directories of a search path that do not lie below `tree`. */
static char *outside_of(const char *search_path, const char *tree)
{
    g_auto(GStrv) directories = g_strsplit(search_path, ":", -1);
    g_autoptr(GPtrArray) kept = strings_new();
    EACH_STRING (directory, directories)
        if (!path_below(directory, tree))
            strings_add(kept, directory);
    return strings_join(kept, ":");
}

GPtrArray *environment_shadowing(const char *const *environment, const char *root)
{
    GPtrArray *found = strings_new();
    g_autoptr(GPtrArray) names = names_under("shadowing");
    EACH (const char, name, names) {
        const char *value = g_environ_getenv((char **)environment, name);
        g_autofree char *foreign = outside_of(value ? value : "", root);
        if (*foreign)
            strings_add(found, name);
    }
    return found;
}

/* `flags`, less those whose value is a path in `tree`. */
static char *flags_without(const char *flags, const char *tree)
{
    g_autofree char *literal = g_regex_escape_string(tree, -1);
    g_autofree char *pattern = g_strdup_printf("--\\w+=%s/\\S* ?", literal);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return regex ? g_regex_replace_literal(regex, flags, -1, 0, "", 0, NULL) : NULL;
}

char **environment_clean(char **environment, const char *root)
{
    g_autoptr(GPtrArray) names = environment_shadowing((const char *const *)environment, root);
    EACH (const char, name, names)
        environment = g_environ_unsetenv(environment, name);

    g_autofree char *earlier = g_strdup(g_environ_getenv(environment, "GPUROOT"));
    if (!earlier || *earlier != '/' || same(earlier, "/"))
        return environment;
    EACH_STRING (name, LIST("PATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH")) {
        const char *value = g_environ_getenv(environment, name);
        g_autofree char *rest = value ? outside_of(value, earlier) : NULL;
        if (rest)
            environment = g_environ_setenv(environment, name, rest, TRUE);
    }
    const char *flags = g_environ_getenv(environment, "XLA_FLAGS");
    g_autofree char *others = flags ? flags_without(flags, earlier) : NULL;
    return others ? g_environ_setenv(environment, "XLA_FLAGS", others, TRUE) : environment;
}

/* What stands between a setting and the value that the variable had; NULL if that is replaced. */
static const char *separator_of(const struct setting *setting)
{
    if (setting->change == CHANGE_FIRST_PATH)
        return ":";
    return setting->change == CHANGE_FIRST_FLAGS ? " " : NULL;
}

char **environment_apply(char **environment, const GPtrArray *settings)
{
    EACH (const struct setting, setting, settings) {
        if (setting->change == CHANGE_UNSET) {
            environment = g_environ_unsetenv(environment, setting->name);
            continue;
        }
        const char *old = g_environ_getenv(environment, setting->name);
        bool joins = separator_of(setting) && old && *old;
        g_autofree char *value =
            joins ? g_strconcat(setting->value, separator_of(setting), old, NULL) : g_strdup(setting->value);
        environment = g_environ_setenv(environment, setting->name, value, TRUE);
    }
    return environment;
}
