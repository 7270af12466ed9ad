#include "emit/environment.h"

#include "base/places.h"
#include "base/text.h"
#include "recipe/recipe.h"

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

static void set_toolkit(json_t *variables, const Manifest *manifest, const Recipe *recipe, const char *root,
                        bool has_host)
{
    g_autofree char *compiler = path_join(WRAPPER_DIRECTORY, json_get_text(recipe->toolkit, "compiler"));
    if (!manifest_find(manifest, compiler))
        return;
    json_t *templates = json_object_get(recipe->toolkit, "environment");
    for (void *at = json_object_iter(templates); at; at = json_object_iter_next(templates, at)) {
        const char *template = json_string_value(json_object_iter_value(at));
        g_autofree char *value = text_fill(template, LIST("root", root));
        if (has_host || !g_str_has_suffix(template, "/c++"))
            json_object_set_new(variables, json_object_iter_key(at), json_text(value));
    }
}

json_t *environment_for(const Manifest *manifest, const char *root, bool has_host)
{
    json_t *variables = json_pack("{s:o}", "GPUROOT", json_text(*root ? root : "/"));
    g_autoptr(GPtrArray) recipes = recipes_built_in();
    g_autoptr(GPtrArray) installed = manifest_installed(manifest);
    g_autoptr(GPtrArray) programs = strings_new();
    strings_add(programs, WRAPPER_DIRECTORY);
    EACH (const json_t, component, installed) {
        const char *directory = json_get_text(component, "directory");
        g_autoptr(GPtrArray) exports = strings_of_json(json_object_get(component, "exports"));
        EACH (const char, name, exports)
            if (text_matches(name, "\\A[A-Za-z_]\\w*\\z"))
                set_path(variables, name, root, directory);
        g_autofree char *bin = path_join(directory, "bin");
        if (g_hash_table_contains(manifest->directories, bin))
            strings_add_once(programs, bin);
        const Recipe *recipe = recipes_find(recipes, json_get_text(component, "name"));
        if (recipe && recipe->toolkit)
            set_toolkit(variables, manifest, recipe, root, has_host);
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
    g_autoptr(GPtrArray) recipes = recipes_built_in();
    EACH (const Recipe, recipe, recipes) {
        g_autoptr(GPtrArray) wanted = recipe_patterns(recipe->toolkit, "xla");
        EACH_STRING (place, manifest_component(manifest, recipe->name) ? strings_vector(wanted) : NULL) {
            g_autofree char *path =
                g_str_has_prefix(place, "../") ? g_strdup(place + 3) : path_join(recipe->directory, place);
            if (!manifest_find(manifest, path))
                strings_add(gaps, path);
        }
    }
    return gaps;
}
