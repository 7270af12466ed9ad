#include "config.h"

#include "base/bounds.h"
#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "options.h"

#define CONFIG_FORMAT 1

static bool is_saved(const char *name)
{
    return !g_strv_contains(
        LIST("config", "save", "expect", "dry-run", "why", "rehash", "json", "jobs", "quiet", "verbose", "help"), name);
}

/* Where in `value` a path of this machine starts; NULL if it has none. */
static const char *path_in(const char *name, const char *value, bool has_root)
{
    if (g_strv_contains(LIST("root", "package", "recipe", "output", "dir"), name))
        return value;
    if (has_root)
        return NULL;
    if (g_strv_contains(LIST("cuda", "rocm", "nccl", "cudnn", "nvshmem", "rccl"), name))
        return value;
    if (same(name, "host-cxx"))
        return strchr(value, '/') ? value : NULL;
    const char *target = same(name, "add") ? strchr(value, '=') : NULL;
    if (!target)
        return NULL;
    return text_matches(target, "\\A=\\w[\\w.+,-]*@.") ? strchr(target, '@') + 1 : target + 1;
}

static char *with_path(const char *value, const char *path, const char *replacement)
{
    return g_strdup_printf("%.*s%s", (int)(path - value), value, replacement);
}

/* --add NAME=WORD names packages, unless there is such a directory. */
static bool is_a_package(const char *name, const char *path, const char *absolute)
{
    return same(name, "add") && !strchr(path, '/') && path[-1] == '=' && !is_directory(absolute);
}

static char *as_saved(const char *name, const char *value, bool has_root, const char *directory)
{
    const char *path = path_in(name, value, has_root);
    g_autofree char *absolute = path && *path != '~' ? path_absolute(path) : NULL;
    if (!absolute || is_a_package(name, path, absolute))
        return g_strdup(value);
    const char *below = path_below(absolute, directory);
    g_autofree char *relative = below ? g_strconcat("./", below, NULL) : NULL;
    return with_path(value, path, relative ? relative : absolute);
}

static char *as_loaded(const char *name, const char *value, bool has_root, const char *directory)
{
    const char *path = path_in(name, value, has_root);
    if (!path || !*path || *path == '/' || *path == '~')
        return g_strdup(value);
    g_autofree char *whole = path_join(directory, path);
    g_autofree char *absolute = path_absolute(whole);
    return is_a_package(name, path, absolute) ? g_strdup(value) : with_path(value, path, absolute);
}

static char *directory_of(const char *path)
{
    g_autofree char *absolute = path_absolute(path);
    return g_path_get_dirname(absolute);
}

json_t *config_options(const struct call *call, const char *path)
{
    g_autofree char *directory = path ? directory_of(path) : NULL;
    g_autoptr(GPtrArray) specs = options_of(call->command);
    json_t *options = json_object();
    EACH (const struct option_spec, spec, specs) {
        const GPtrArray *given = is_saved(spec->name) ? option_list(call, spec->name) : NULL;
        if (!given)
            continue;
        g_autoptr(GPtrArray) values = strings_new();
        EACH (const char, value, given)
            g_ptr_array_add(values,
                            directory ? as_saved(spec->name, value, option_flag(call, "root"), directory)
                                      : g_strdup(value));
        if (!spec->value)
            json_object_set_new(options, spec->name, json_true());
        else
            json_object_set_new(options, spec->name,
                                spec->repetition == ONCE ? json_text(values->pdata[0]) : json_of_strings(values));
    }
    return options;
}

bool config_save(const struct call *call, const char *path, json_t *result, struct error *err)
{
    json_auto_t *document = json_pack("{s:i, s:s, s:o}", "format", CONFIG_FORMAT, "gpuroot", GPUROOT_VERSION, "options",
                                      config_options(call, path));
    json_object_update(document, result);
    return json_write(path, document, err);
}

static char *saved_names(const GPtrArray *specs)
{
    g_autoptr(GPtrArray) names = strings_new();
    EACH (const struct option_spec, spec, specs)
        if (is_saved(spec->name))
            strings_add(names, spec->name);
    return strings_join(names, " ");
}

static void load_option(struct call *call, const struct reader *reader, const json_t *options,
                        const struct option_spec *spec, bool has_root)
{
    if (!spec->value) {
        if (read_flag(reader, options, spec->name))
            option_store(call, spec, NULL, reader->err);
        return;
    }
    g_autofree char *directory = directory_of(reader->origin);
    const GPtrArray *values = read_texts(reader, options, spec->name);
    EACH (const char, value, values) {
        g_autofree char *loaded = as_loaded(spec->name, value, has_root, directory);
        option_store(call, spec, loaded, reader->err);
    }
}

static void check_result(const struct reader *reader, const json_t *document)
{
    json_t *components = json_object_get(document, "components");
    if (components && !json_is_object(components))
        reader_complain(reader, "components", "must be an object in braces");
    if (read_text(reader, document, "id", OPTIONAL) && !components)
        reader_complain(reader, "components", "is missing, and drift is told by it");
    for (void *at = json_object_iter(components); at; at = json_object_iter_next(components, at)) {
        json_t *component = json_object_iter_value(at);
        reader_check_keys(reader, component, "a component", "version digest");
        if (!json_get_text(component, "version") || !json_get_text(component, "digest"))
            reader_complain(reader, json_object_iter_key(at), "must have a \"version\" and a \"digest\"");
    }
}

/* By the same option on the command line, or by one that cannot stand with it. */
static bool is_overridden(const struct call *call, const char *name)
{
    if (same(name, "no-smoke") && option_flag(call, "require-gpu"))
        return true;
    if (same(name, "no-host") && (option_flag(call, "host-cxx") || option_flag(call, "tools")))
        return true;
    return option_flag(call, name);
}

json_t *config_load(struct call *call, const char *path, struct error *err)
{
    json_auto_t *document = json_read(path, MAX_RECIPE_BYTES, err);
    if (!document)
        return NULL;
    if (json_integer_value(json_object_get(document, "format")) > CONFIG_FORMAT)
        return null_after(fail(err, path, "%s was saved in a later format", path) || hint(err, "use a newer gpuroot"));
    g_autoptr(GPtrArray) owned = reader_owned_new();
    const struct reader reader = {path, "config.schema.json describes each key; --save writes such a file", true, owned,
                                  err};
    g_autoptr(GPtrArray) specs = options_of(call->command);
    g_autofree char *names = saved_names(specs);
    json_t *options = json_object_get(document, "options");
    reader_check_keys(&reader, document, "a configuration", "$schema comment format gpuroot id components options");
    if (!json_is_object(options))
        reader_complain(&reader, "options", "must be an object in braces");
    reader_check_keys(&reader, options, "options", names);
    check_result(&reader, document);

    bool has_root = option_flag(call, "root") || json_object_get(options, "root");
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    EACH (struct option_spec, spec, specs)
        if (is_saved(spec->name) && !is_overridden(call, spec->name))
            g_ptr_array_add(wanted, spec);
    EACH (const struct option_spec, spec, wanted)
        if (!err->message)
            load_option(call, &reader, options, spec, has_root);
    return err->message ? NULL : json_incref(document);
}
