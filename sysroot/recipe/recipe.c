#include "recipe/recipe.h"

#include "base/bounds.h"
#include "base/machine.h"
#include "base/text.h"

/* Getters record the first error and return something harmless, so that parsing reads straight through. */
struct reader {
    Recipe *recipe;
    struct error *err;
};

static void complain(struct reader *reader, const char *key, const char *problem)
{
    const char *origin = reader->recipe->origin;
    if (!reader->err->message)
        (void)(fail(reader->err, origin, "%s: \"%s\" %s", origin, key, problem)
               || hint(reader->err, "docs/recipes.md describes every key"));
}

static void check_keys(struct reader *reader, json_t *object, const char *what, const char *keys)
{
    if (object && !json_is_object(object))
        complain(reader, what, "must be an object in braces");
    g_auto(GStrv) words = g_strsplit(keys, " ", -1);
    g_autoptr(GPtrArray) known = strings_new();
    strings_add_all(known, (const char *const *)words);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        if (same(key, "comment") || strings_contain(known, key))
            continue;
        const char *nearest = text_nearest(key, known);
        g_autofree char *problem = nearest ? g_strdup_printf("is not a key of %s; did you mean \"%s\"?", what, nearest)
                                           : g_strdup_printf("is not a key of %s", what);
        complain(reader, key, problem);
    }
}

static GPtrArray *own(struct reader *reader, GPtrArray *list)
{
    g_ptr_array_add(reader->recipe->owned, list);
    return list;
}

static const char *get_text(struct reader *reader, const json_t *object, const char *key, bool required)
{
    const json_t *value = json_object_get(object, key);
    if (value ? !json_is_string(value) : required)
        complain(reader, key, value ? "must be a string" : "is missing");
    return json_is_string(value) || !required ? json_string_value(value) : "";
}

static bool get_flag(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value))
        complain(reader, key, "must be true or false");
    return json_is_true(value);
}

/* Paths as people type them: "./include/" is "include". */
static char *tidy(const char *path)
{
    char *text = g_strstrip(g_strdup(g_str_has_prefix(path, "./") && path[2] ? path + 2 : path));
    for (size_t end = strlen(text); end > 1 && text[end - 1] == '/'; end--)
        text[end - 1] = '\0';
    return text;
}

/* A place inside the component's directory. */
static const char *get_place(struct reader *reader, const json_t *object, const char *key, bool required)
{
    const char *text = get_text(reader, object, key, required);
    if (!text)
        return NULL;
    char *place = tidy(text);
    g_ptr_array_add(own(reader, strings_new()), place);
    if (!same(place, ".") && path_objection(place))
        complain(reader, key, "must be a relative path that stays inside the component");
    return place;
}

static const char *get_regex(struct reader *reader, const json_t *object, const char *key, bool required)
{
    const char *pattern = get_text(reader, object, key, required);
    g_autoptr(GRegex) regex = pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
    if (pattern && !regex)
        complain(reader, key, "is not a valid regular expression");
    return pattern;
}

GPtrArray *recipe_patterns(const json_t *section, const char *key)
{
    json_t *value = json_object_get(section, key);
    g_autoptr(GPtrArray) texts = strings_of_json(value);
    if (json_is_string(value))
        strings_add(texts, json_string_value(value));
    GPtrArray *patterns = strings_new();
    EACH (const char, text, texts) {
        g_autofree char *pattern = tidy(text);
        patterns_add(patterns, pattern);
    }
    return patterns;
}

static GPtrArray *get_list(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    g_autoptr(GPtrArray) texts = strings_of_json(value);
    if (value && !json_is_string(value) && (!json_is_array(value) || texts->len != json_array_size(value)))
        complain(reader, key, "must be a string or a list of strings");
    return own(reader, recipe_patterns(object, key));
}

static GPtrArray *get_places(struct reader *reader, const json_t *object, const char *key)
{
    GPtrArray *places = get_list(reader, object, key);
    EACH (const char, place, places)
        if (path_objection(place))
            complain(reader, key, "must hold relative paths that stay inside the component");
    return places;
}

typedef void *item_fn(struct reader *reader, json_t *object);

static GPtrArray *get_items(struct reader *reader, const json_t *object, const char *key, const char *keys,
                            item_fn *parse)
{
    const json_t *array = json_object_get(object, key);
    if (array && !json_is_array(array))
        complain(reader, key, "must be a list in square brackets");
    GPtrArray *items = own(reader, g_ptr_array_new_with_free_func(g_free));
    for (size_t i = 0; i < json_array_size(array); i++) {
        check_keys(reader, json_array_get(array, i), key, keys);
        g_ptr_array_add(items, parse(reader, json_array_get(array, i)));
    }
    return items;
}

#define COPY(value) g_memdup2(&(value), sizeof(value))

static void *parse_detour(struct reader *reader, json_t *object)
{
    struct detour detour = {get_text(reader, object, "when", false), get_text(reader, object, "unless", false),
                            get_list(reader, object, "to")};
    return COPY(detour);
}

static void *parse_reading(struct reader *reader, json_t *object)
{
    struct reading reading = {get_text(reader, object, "name", false), get_text(reader, object, "file", true),
                              get_regex(reader, object, "pattern", true)};
    return COPY(reading);
}

static void *parse_take(struct reader *reader, json_t *object)
{
    const char *rank = get_text(reader, object, "rank", false);
    if (rank && !same(rank, "preferred") && !same(rank, "fallback"))
        complain(reader, "rank", "must be \"preferred\" or \"fallback\"");
    struct take take = {
        .from = get_list(reader, object, "from"),
        .to = get_place(reader, object, "to", false),
        .names = get_list(reader, object, "names"),
        .leave = get_list(reader, object, "leave"),
        .only_if = get_text(reader, object, "if", false),
        .unless = get_text(reader, object, "unless", false),
        .stay_if = get_regex(reader, object, "stay_if", false),
        .rank = !rank ? RANK_USUAL : (same(rank, "preferred") ? RANK_PREFERRED : RANK_FALLBACK),
        .dedicated = get_flag(reader, object, "dedicated"),
    };
    if (take.from->len == 0)
        complain(reader, "from", "is missing");
    EACH (const char, from, take.from)
        if (*from == '/' || (!take.to && !same(from, ".") && path_objection(from)))
            complain(reader, "from", "must be relative to the install, and needs \"to\" if it leaves it");
    return COPY(take);
}

static void *parse_alias(struct reader *reader, json_t *object)
{
    struct alias alias = {get_place(reader, object, "from", true), get_place(reader, object, "to", true),
                          get_list(reader, object, "leave")};
    return COPY(alias);
}

static const char *get_content(struct reader *reader, const json_t *object)
{
    const char *template = get_text(reader, object, "template", false);
    if (template && !text_embedded(template))
        complain(reader, "template", "names no built-in template");
    return template ? text_embedded(template) : get_text(reader, object, "text", true);
}

static void *parse_generated(struct reader *reader, json_t *object)
{
    struct generated generated = {
        .path = get_place(reader, object, "path", true),
        .text = get_content(reader, object),
        .only_if = get_place(reader, object, "if", false),
        .replace_if = get_regex(reader, object, "replace_if", false),
        .warning = get_text(reader, object, "warning", false),
        .executable = get_flag(reader, object, "executable"),
    };
    return COPY(generated);
}

static const char *check_name(struct reader *reader, const char *name)
{
    if (!text_matches(name, "\\A[A-Za-z][\\w-]{0,63}\\z"))
        complain(reader, name, "cannot be a name: use a letter, then letters, digits, \"_\" or \"-\"");
    return name;
}

static void *parse_wrapper(struct reader *reader, json_t *object)
{
    struct wrapper wrapper = {get_place(reader, object, "name", true), get_place(reader, object, "program", true),
                              get_content(reader, object)};
    return COPY(wrapper);
}

static void *parse_library(struct reader *reader, json_t *object)
{
    const char *name = get_text(reader, object, "name", false);
    struct library library = {
        .name = check_name(reader, name ? name : reader->recipe->name),
        .header = get_place(reader, object, "header", false),
        .stub = get_place(reader, object, "stub", false),
        .files = get_list(reader, object, "files"),
        .needs = get_list(reader, object, "needs"),
        .link = get_list(reader, object, "link"),
        .compiler = get_flag(reader, object, "compiler"),
    };
    return COPY(library);
}

static void parse_finding(struct reader *reader, json_t *top)
{
    Recipe *recipe = reader->recipe;
    json_t *discover = json_object_get(top, "discover");
    check_keys(reader, discover, "discover", "environment programs prefixes");
    recipe->environment = get_list(reader, discover, "environment");
    recipe->programs = get_list(reader, discover, "programs");
    recipe->prefixes = get_list(reader, discover, "prefixes");
    recipe->markers = get_list(reader, top, "markers");
    recipe->redirects = get_items(reader, top, "redirect", "when unless to", parse_detour);
    recipe->siblings = get_items(reader, top, "merge", "when unless to", parse_detour);
    recipe->variables = get_items(reader, top, "variables", "name file pattern", parse_reading);
    EACH (const struct reading, variable, recipe->variables)
        check_name(reader, variable->name ? variable->name : "");
}

static void parse_contents(struct reader *reader, json_t *top)
{
    Recipe *recipe = reader->recipe;
    recipe->takes = get_items(reader, top, "take", "from to names leave if unless stay_if rank dedicated", parse_take);
    recipe->names = get_list(reader, top, "names");
    recipe->leave = get_list(reader, top, "leave");
    recipe->leave_script = get_regex(reader, top, "leave_script", false);
    recipe->arch_data = get_list(reader, top, "arch_data");
    recipe->aliases = get_items(reader, top, "aliases", "from to leave", parse_alias);
    recipe->generated =
        get_items(reader, top, "generate", "path template text if replace_if warning executable", parse_generated);
    recipe->wrappers = get_items(reader, top, "wrappers", "name program template text", parse_wrapper);
    recipe->libraries =
        get_items(reader, top, "libraries", "name files needs link header stub compiler", parse_library);
    recipe->licenses = get_list(reader, top, "licenses");
    recipe->root_licenses = get_list(reader, top, "root_licenses");
    recipe->include_directories = get_places(reader, top, "include_directories");
    recipe->library_directories = get_places(reader, top, "library_directories");
    recipe->defines = get_list(reader, top, "defines");
    recipe->exports = get_list(reader, top, "exports");
}

static void parse_checks(struct reader *reader, json_t *top)
{
    Recipe *recipe = reader->recipe;
    recipe->require = get_places(reader, top, "require");
    recipe->expect = get_places(reader, top, "expect");
    recipe->missing_hint = get_text(reader, top, "missing_hint", false);
    recipe->versions = get_items(reader, top, "version", "file pattern", parse_reading);
    recipe->host_check = get_place(reader, top, "host_check", false);
    json_t *agree = json_object_get(top, "agree");
    check_keys(reader, agree, "agree", "library string digits");
    json_int_t digits = json_integer_value(json_object_get(agree, "digits"));
    if (agree && (digits < 1 || digits > 4))
        complain(reader, "digits", "must be a number from 1 to 4");
    recipe->agreement = (struct agreement){get_place(reader, agree, "library", agree != NULL),
                                           get_text(reader, agree, "string", false), (uint32_t)digits};
}

/* Fills in the machine's names, and gives absent keys their values from manifests/defaults.json. */
static json_t *completed(json_t *document, const char *name)
{
    json_auto_t *whole = json_copy(document);
    json_auto_t *defaults = json_loads(text_embedded("defaults.json"), 0, NULL);
    json_object_update_missing(whole, defaults);
    if (name)
        json_object_set_new(whole, "name", json_text(name));
    g_autofree char *text = json_dumps(whole, JSON_ENCODE_ANY);
    g_autofree char *filled =
        text_fill(text, LIST("multiarch", MACHINE_MULTIARCH, "cuda_target", MACHINE_CUDA_TARGET, "cpu", MACHINE_CPU));
    return json_loads(filled, JSON_DECODE_ANY, NULL);
}

Recipe *recipe_parse(json_t *document, const char *origin, const char *name, struct error *err)
{
    g_autoptr(Recipe) recipe = g_new0(Recipe, 1);
    struct reader reader = {recipe, err};
    recipe->owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *origins = own(&reader, strings_new());
    strings_add(origins, origin);
    recipe->origin = origins->pdata[0];

    json_t *top = recipe->document = completed(document, name);
    check_keys(
        &reader, top, "a recipe",
        "$schema name directory inside discover markers redirect merge variables take names leave leave_script "
        "arch_data aliases generate wrappers libraries licenses root_licenses include_directories "
        "library_directories defines exports require expect missing_hint version agree host_check toolkit smoke");
    recipe->name = check_name(&reader, get_text(&reader, top, "name", true));
    const char *directory = get_text(&reader, top, "directory", false);
    recipe->directory = check_name(&reader, directory ? directory : recipe->name);
    const char *const *reserved = LIST("usr", "lib", "lib64", "bin", "etc", "sys", "proc", "dev", "tmp", "work",
                                       "licenses", "gpuroot", "host", "system", "all", "files", "BUILD", "WORKSPACE");
    if (g_strv_contains(reserved, recipe->name) || g_strv_contains(reserved, recipe->directory))
        complain(&reader, recipe->directory, "is a name that the tree itself uses; choose another");
    recipe->inside = get_text(&reader, top, "inside", false);
    recipe->toolkit = json_object_get(top, "toolkit");
    recipe->smoke = json_object_get(top, "smoke");
    parse_finding(&reader, top);
    parse_contents(&reader, top);
    parse_checks(&reader, top);
    return err->message ? NULL : g_steal_pointer(&recipe);
}

json_t *recipe_document(const char *name)
{
    g_autofree char *file = g_strconcat(name, ".json", NULL);
    g_autofree char *text = text_template(file, LIST("multiarch", MACHINE_MULTIARCH));
    return json_loads(text, 0, NULL);
}

static Recipe *recipe_built_in(const char *name)
{
    AUTO_ERROR struct error err = {0};
    json_auto_t *document = recipe_document(name);
    Recipe *recipe = recipe_parse(document, name, NULL, &err);
    if (!recipe)
        g_error("built-in recipe %s", err.message);
    recipe->built_in = true;
    return recipe;
}

GPtrArray *recipes_built_in(void)
{
    GPtrArray *recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    json_auto_t *index = recipe_document("components");
    g_autoptr(GPtrArray) names = strings_of_json(index);
    EACH (const char, name, names)
        g_ptr_array_add(recipes, recipe_built_in(name));
    return recipes;
}

Recipe *recipe_load(const char *path, struct error *err)
{
    json_auto_t *document = json_read(path, MAX_RECIPE_BYTES, err);
    return document ? recipe_parse(document, path, NULL, err) : NULL;
}

Recipe *recipes_find(const GPtrArray *recipes, const char *name)
{
    EACH (Recipe, recipe, recipes)
        if (same(recipe->name, name))
            return recipe;
    return NULL;
}

void recipe_free(Recipe *recipe)
{
    g_ptr_array_unref(recipe->owned);
    json_decref(recipe->document);
    g_free(recipe);
}
