#include "emit/environment.h"

#include "base/path.h"
#include "base/places.h"
#include "base/text.h"

static void set_path(json_t *variables, const char *name, const char *root, const char *path)
{
    g_autofree char *value = g_strconcat(root, "/", path, NULL);
    json_object_set_new(variables, name, json_text(value));
}

static void set_search_path(json_t *variables, const char *name, const char *root, const GPtrArray *directories)
{
    g_autoptr(GPtrArray) absolute = strings_new();
    EACH (const char, directory, directories)
        strings_addf(absolute, "%s/%s", root, directory);
    g_autofree char *value = strings_join(absolute, ":");
    if (absolute->len)
        json_object_set_new(variables, name, json_text(value));
}

static void set_toolkit(json_t *variables, const Manifest *manifest, const struct toolkit *toolkit, const char *root,
                        bool has_host)
{
    g_autofree char *compiler = path_join(WRAPPER_DIRECTORY, toolkit->compiler);
    if (!manifest_find(manifest, compiler))
        return;
    EACH (const struct variable, template, toolkit->environment) {
        g_autofree char *value = text_fill(template->value, LIST("root", root));
        if (has_host || !g_str_has_suffix(template->value, "/c++"))
            json_object_set_new(variables, template->name, json_text(value));
    }
}

json_t *environment_for(const Manifest *manifest, const char *root, bool has_host)
{
    json_t *variables = json_pack("{s:o}", "GPUROOT", json_text(*root ? root : "/"));
    g_autoptr(GPtrArray) programs = strings_new();
    strings_add(programs, WRAPPER_DIRECTORY);
    EACH (const struct description, component, manifest->installed) {
        const char *directory = component->directory;
        EACH (const char, name, component->exports)
            if (text_matches(name, "\\A[A-Za-z_]\\w*\\z"))
                set_path(variables, name, root, directory);
        g_autofree char *bin = path_join(directory, "bin");
        if (g_hash_table_contains(manifest->directories, bin))
            strings_add_once(programs, bin);
        if (component->toolkit)
            set_toolkit(variables, manifest, component->toolkit, root, has_host);
    }
    if (has_host) {
        set_path(variables, "CC", root, WRAPPER_DIRECTORY "/cc");
        set_path(variables, "CXX", root, WRAPPER_DIRECTORY "/c++");
        set_path(variables, "AR", root, WRAPPER_DIRECTORY "/ar");
    }
    set_path(variables, "CMAKE_TOOLCHAIN_FILE", root, CMAKE_TOOLCHAIN);
    g_autoptr(GPtrArray) libraries = strings_of_json(json_object_get(manifest->document, "library_path"));
    set_search_path(variables, "PATH", root, programs);
    set_search_path(variables, "LD_LIBRARY_PATH", root, libraries);
    return variables;
}

char *environment_script(json_t *variables)
{
    GString *script = g_string_new(NULL);
    for (void *at = json_object_iter(variables); at; at = json_object_iter_next(variables, at)) {
        const char *name = json_object_iter_key(at);
        g_autofree char *word = text_shell_word(json_string_value(json_object_iter_value(at)));
        g_string_append_printf(script, "export %s=%s", name, word);
        if (same(name, "PATH") || same(name, "LD_LIBRARY_PATH") || g_str_has_suffix(name, "_FLAGS"))
            g_string_append_printf(script, "\"${%s:+%c$%s}\"", name, g_str_has_suffix(name, "PATH") ? ':' : ' ', name);
        g_string_append_c(script, '\n');
    }
    return g_string_free(script, FALSE);
}

GPtrArray *environment_xla_gaps(const Manifest *manifest)
{
    GPtrArray *gaps = strings_new();
    EACH (const struct description, component, manifest->installed) {
        if (!component->toolkit)
            continue;
        EACH (const char, place, component->toolkit->xla) {
            g_autofree char *path =
                g_str_has_prefix(place, "../") ? g_strdup(place + 3) : path_join(component->directory, place);
            if (!manifest_find(manifest, path))
                strings_add(gaps, path);
        }
    }
    return gaps;
}
