#include "pipeline/drift.h"

#include "base/places.h"

/* The manifest counts launchers and generated files as gpuroot's, but the install or the user decides what they say. */
static struct hex digest_with_choices(const Plan *plan, const json_t *described)
{
    g_autoptr(GString) text = g_string_new(json_get_text(described, "digest"));
    g_autoptr(GPtrArray) entries = plan_entries(plan, plan_component(plan, json_get_text(described, "name")));
    EACH (const struct entry, entry, entries) {
        const Recipe *recipe = entry->component->recipe;
        if (entry->launches)
            g_string_append_printf(text, "\n%s %s", entry->path, entry->launches);
        else if (!entry->source && recipe && !recipe->built_in)
            g_string_append_printf(text, "\n%s %s", entry->path, digest_hex(&entry->digest).text);
    }
    const struct digest digest = digest_of_text(text->str);
    return digest_hex(&digest);
}

json_t *drift_result_of(const Plan *plan, const Manifest *manifest)
{
    json_t *components = json_object();
    const json_t *all = manifest_components(manifest);
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *component = json_array_get(all, i);
        if (!same(json_get_text(component, "name"), GENERATED_OWNER))
            json_object_set_new(components, json_get_text(component, "name"),
                                json_pack("{s:s, s:s}", "version", json_get_text(component, "version"), "digest",
                                          digest_with_choices(plan, component).text));
    }
    return json_pack("{s:s, s:o}", "id", digest_hex(&manifest->id).text, "components", components);
}

static void describe_change(const char *name, const json_t *before, const json_t *now, GPtrArray *changes)
{
    const char *old_version = json_get_text(before, "version");
    const char *new_version = json_get_text(now, "version");
    if (!before)
        strings_addf(changes, "%s is new", name);
    else if (!now)
        strings_addf(changes, "%s is gone", name);
    else if (!same(old_version, new_version))
        strings_addf(changes, "%s was %s and is %s", name, old_version, new_version);
    else if (!same(json_get_text(before, "digest"), json_get_text(now, "digest")))
        strings_addf(changes, "the files of %s differ", name);
}

bool drift_check(const struct earlier *earlier, const Plan *plan, const Manifest *manifest, struct error *err)
{
    json_t *before = json_object_get(earlier->result, "components");
    if (!before)
        return true;
    json_auto_t *result = drift_result_of(plan, manifest);
    json_t *now = json_object_get(result, "components");
    json_auto_t *either = json_copy(before);
    json_object_update(either, now);
    g_autoptr(GPtrArray) changes = strings_new();
    for (void *at = json_object_iter(either); at; at = json_object_iter_next(either, at)) {
        const char *name = json_object_iter_key(at);
        describe_change(name, json_object_get(before, name), json_object_get(now, name), changes);
    }

    g_autofree char *text = strings_join(changes, "; ");
    if (changes->len && !earlier->may_drift)
        return fault(err, earlier->origin, "the install has drifted from %s: %s", earlier->origin, text)
            || hint(err, "restore it, or accept the change by adding --save %s", earlier->origin);
    const char *id = json_get_text(earlier->result, "id");
    if (changes->len)
        plan_warn(plan, "accepting what has changed since %s: %s", earlier->origin, text);
    else if (id && !same(id, json_get_text(result, "id")))
        plan_warn(plan, "the ID is not that of %s, though every component is: only what gpuroot generates has changed",
                  earlier->origin);
    return true;
}
