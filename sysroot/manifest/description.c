#include "manifest/description.h"

#include "base/path.h"
#include "base/text.h"

/* The description that the first release would have given the component. It knew toolkits by name alone, and so passed
 * over one that was packed by a renamed recipe; such a one has the runtime among its libraries. */
static json_t *first_description(json_t *known, const json_t *component)
{
    json_t *by_name = json_object_get(json_object_get(known, "components"), json_get_text(component, "name"));
    if (by_name)
        return by_name;
    g_autoptr(GPtrArray) libraries = strings_of_json(json_object_get(component, "libraries"));
    const char *name;
    json_t *description;
    json_object_foreach (json_object_get(known, "components"), name, description) {
        const char *runtime = json_get_text(json_object_get(description, "toolkit"), "runtime");
        bool only_named_so = same(runtime, json_get_text(component, "name")); /* by --add hip=DIR, say */
        if (runtime && !only_named_so && strings_contain(libraries, runtime))
            return description;
    }
    return NULL;
}

static json_t *directories_on_library_path(const json_t *component, const json_t *document)
{
    g_autoptr(GPtrArray) all = strings_of_json(json_object_get(document, "library_path"));
    json_t *own = json_array();
    EACH (const char, directory, all)
        if (path_below(directory, json_get_text(component, "directory")))
            json_array_append_new(own, json_string(directory));
    return own;
}

static void fill_in(json_t *component, const json_t *document)
{
    json_object_set_new(component, "library_directories", directories_on_library_path(component, document));
    const char *multiarch =
        same(json_get_text(document, "platform"), "linux-aarch64") ? "aarch64-linux-gnu" : "x86_64-linux-gnu";
    json_auto_t *known = json_embedded("format-1.json");
    json_t *description = first_description(known, component);
    if (!description)
        return;
    g_autofree char *template = json_dumps(description, 0);
    g_autofree char *directory = json_escaped(json_get_text(component, "directory"));
    g_autofree char *text = text_fill(template, LIST("directory", directory, "multiarch", multiarch));
    json_auto_t *filled = json_loads(text, 0, NULL);
    json_object_update_missing(component, filled);
}

static struct description *read_description(const struct reader *reader, json_t *component)
{
    const struct description description = {
        .name = read_text(reader, component, "name", REQUIRED),
        .version = read_text(reader, component, "version", REQUIRED),
        .directory = read_place(reader, component, "directory", REQUIRED),
        .inside = read_text(reader, component, "inside", OPTIONAL),
        .libraries = read_texts(reader, component, "libraries"),
        .include_directories = read_texts(reader, component, "include_directories"),
        .library_directories = read_texts(reader, component, "library_directories"),
        .system_libraries = read_texts(reader, component, "system_libraries"),
        .defines = read_texts(reader, component, "defines"),
        .exports = read_texts(reader, component, "exports"),
        .main_headers = read_texts(reader, component, "main_headers"),
        .link = read_patterns(reader, component, "link"),
        .link_only = read_texts(reader, component, "link_only"),
        .own_libraries = read_texts(reader, component, "own_libraries"),
        .run_time = run_time_read(reader, component),
        .system_headers = read_flag(reader, component, "system_headers"),
        .toolkit = toolkit_read(reader, json_object_get(component, "toolkit")),
        .proof = proof_read(reader, json_object_get(component, "smoke")),
    };
    if (description.toolkit && !description.proof)
        reader_complain(reader, "smoke", "is missing");
    return reader_keep(reader, &description, sizeof description);
}

GPtrArray *descriptions_read(const struct reader *reader, json_t *document)
{
    GPtrArray *descriptions = reader_own(reader, g_ptr_array_new());
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *components = json_object_get(document, "components");
    for (size_t i = 0; i < json_array_size(components); i++)
        g_hash_table_insert(by_name, (char *)json_get_text(json_array_get(components, i), "name"),
                            json_array_get(components, i));

    const GPtrArray *order = read_texts(reader, document, "order");
    EACH (const char, name, order) {
        json_t *component = g_hash_table_lookup(by_name, name);
        if (!json_get_text(component, "directory"))
            continue;
        g_hash_table_remove(by_name, name);
        bool described = json_object_get(component, "library_directories") != NULL;
        if (!described)
            fill_in(component, document);
        struct description *description = read_description(reader, component);
        description->described_when_packed = described;
        g_ptr_array_add(descriptions, description);
    }
    return descriptions;
}

bool description_belongs(const struct description *component, const struct description *toolkit)
{
    return toolkit && (component == toolkit || same(component->inside, toolkit->name));
}
