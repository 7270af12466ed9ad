#include "emit/xla.h"

#include "base/path.h"
#include "base/text.h"

static json_t *facts_of(json_t *facts, const struct description *component)
{
    return json_object_get(facts, component->toolkit ? component->toolkit->language : component->name);
}

static void add_gaps(json_t *gaps, const Manifest *manifest, const struct description *component,
                     const GPtrArray *places, const char *package)
{
    EACH (const char, place, places) {
        g_autofree char *path =
            g_str_has_prefix(place, "../") ? g_strdup(place + 3) : path_join(component->directory, place);
        if (!manifest_find(manifest, path) && !json_object_get(gaps, path))
            json_object_set_new(gaps, path, package ? json_string(package) : json_null());
    }
}

static GPtrArray *places_of(const json_t *need)
{
    GPtrArray *places = strings_new();
    g_autoptr(GPtrArray) patterns = strings_of_json(json_object_get(need, "files"));
    EACH (const char, pattern, patterns)
        patterns_add(places, pattern);
    return places;
}

json_t *xla_gaps(const Manifest *manifest)
{
    json_auto_t *facts = json_embedded("xla.json");
    json_t *gaps = json_object();
    EACH (const struct description, component, manifest->installed) {
        if (!component->toolkit)
            continue;
        const json_t *needs = json_object_get(facts_of(facts, component), "needs");
        for (size_t i = 0; i < json_array_size(needs); i++) {
            const json_t *need = json_array_get(needs, i);
            g_autoptr(GPtrArray) places = places_of(need);
            add_gaps(gaps, manifest, component, places, json_get_text(need, "package"));
        }
        add_gaps(gaps, manifest, component, component->toolkit->xla, NULL);
    }
    return gaps;
}

char *xla_describe(json_t *gaps)
{
    g_autoptr(GPtrArray) items = strings_new();
    const char *path;
    json_t *package;
    json_object_foreach (gaps, path, package) {
        if (json_is_string(package))
            strings_addf(items, "%s (%s)", path, json_string_value(package));
        else
            strings_add(items, path);
    }
    return strings_join(items, ", ");
}

static char *targets_for(const struct toolkit *toolkit, const GPtrArray *given)
{
    if (!toolkit)
        return g_strdup("");
    g_autoptr(GPtrArray) own = strings_new();
    EACH_STRING (target, strings_vector(given))
        if (text_matches(target, toolkit->targets))
            strings_add_once(own, target);
    return strings_join(own->len ? own : toolkit->default_targets, ",");
}

GPtrArray *xla_options(const Manifest *manifest, const char *root, const GPtrArray *targets)
{
    json_auto_t *facts = json_embedded("xla.json");
    GPtrArray *options = strings_new();
    EACH (const struct description, component, manifest->installed) {
        g_autofree char *path = path_join(root, component->directory);
        g_autofree char *own_targets = targets_for(component->toolkit, targets);
        g_autoptr(GPtrArray) templates = strings_of_json(json_object_get(facts_of(facts, component), "settings"));
        EACH (const char, template, templates)
            if (*component->version || !strstr(template, "@version@"))
                g_ptr_array_add(
                    options,
                    text_fill(template, LIST("path", path, "version", component->version, "targets", own_targets)));
    }
    return options;
}

char *xla_bazelrc(const GPtrArray *options, struct error *err)
{
    /* Bazel honours a backslash even between single quotes, so a shell's quoting would not do. */
    g_autoptr(GRegex) special = g_regex_new("[ '\"#\\\\]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) text = g_string_new("\n"); /* the file that this is appended to may not end in one */
    EACH (const char, option, options) {
        if (text_matches(option, "[\\x00-\\x1f\\x7f]"))
            return null_after(fail(err, NULL, "a .bazelrc cannot hold the control character in %s", option)
                              || hint(err, "move the tree"));
        g_autofree char *word = g_regex_replace(special, option, -1, 0, "\\\\\\0", 0, NULL);
        g_string_append_printf(text, "build %s\n", word);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

static void add_repository(GString *text, const char *template, const char *path)
{
    json_auto_t *value = json_string(path);
    g_autofree char *quoted = json_dumps(value, JSON_ENCODE_ANY);
    g_autofree char *lines = text_template(template, LIST("path", quoted));
    g_string_append_printf(text, "%s%s", text->len ? "\n" : "", lines);
}

/* Debian's clang has its libLLVM among the system's libraries, which are on no search path in their builds. */
static bool stands_alone(const Manifest *manifest, const struct description *component, const char *directory)
{
    EACH (const char, library, component->system_libraries) {
        g_autofree char *own = g_build_filename(directory, "lib", path_name(library), NULL);
        if (g_str_has_prefix(path_name(library), "libLLVM") && !manifest_find(manifest, own))
            return false;
    }
    return true;
}

/* The directory of an LLVM that they can use, or NULL. */
static char *find_llvm(const Manifest *manifest)
{
    EACH (const struct description, component, manifest->installed) {
        EACH_STRING (place, component->toolkit ? LIST("lib/llvm", "llvm") : NULL) {
            g_autofree char *directory = path_join(component->directory, place);
            g_autofree char *resources = path_join(directory, "lib/clang");
            if (g_hash_table_contains(manifest->directories, resources) && stands_alone(manifest, component, directory))
                return g_steal_pointer(&directory);
        }
    }
    return NULL;
}

char *xla_workspace(const Manifest *manifest, const char *root, GPtrArray *downloads, struct error *err)
{
    if (!g_utf8_validate(root, -1, NULL) || text_matches(root, "[\\x00-\\x1f\\x7f]"))
        return null_after(fail(err, root, "a WORKSPACE file cannot hold the path %s", root)
                          || hint(err, "move the tree"));
    g_autoptr(GString) text = g_string_new(NULL);
    if (manifest_find(manifest, "usr/lib/x86_64-linux-gnu/crti.o"))
        add_repository(text, "xla-sysroot.WORKSPACE.in", root);
    else
        strings_add(downloads, "a sysroot, since the tree has no host compiler in Debian's layout for x86-64");

    g_autofree char *llvm = find_llvm(manifest);
    g_autofree char *path = llvm ? path_join(root, llvm) : NULL;
    if (path)
        add_repository(text, "xla-llvm.WORKSPACE.in", path);
    else
        strings_add(downloads, "an LLVM, since the tree has none that stands alone");
    strings_add(downloads, "their own Bazel and Python dependencies");
    return g_string_free(g_steal_pointer(&text), FALSE);
}
