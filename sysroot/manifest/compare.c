#include "manifest/compare.h"

static json_t *changes_of(json_t *by_name, const Manifest *old, const Manifest *new, const char *name)
{
    if (!json_object_get(by_name, name))
        json_object_set_new(by_name, name,
                            json_pack("{s:s, s:s?, s:s?, s:[], s:[], s:[]}", "name", name, "old_version",
                                      json_get_text(manifest_component(old, name), "version"), "new_version",
                                      json_get_text(manifest_component(new, name), "version"), "added", "removed",
                                      "changed"));
    return json_object_get(by_name, name);
}

/* A compiler's time changes with any other file, and says nothing of its own. */
static bool are_alike(const struct file *before, const struct file *after)
{
    return digest_equal(&before->digest, &after->digest) && before->executable == after->executable
        && same(before->component, after->component);
}

json_t *manifest_compare(const Manifest *old, const Manifest *new)
{
    json_auto_t *by_name = json_object();
    for (size_t i = 0, j = 0; i < old->count || j < new->count;) {
        int order = i == old->count ? 1 : (j == new->count ? -1 : strcmp(old->files[i].path, new->files[j].path));
        const struct file *before = &old->files[i], *after = &new->files[j];
        i += order <= 0;
        j += order >= 0;
        if (order == 0 && are_alike(before, after))
            continue;
        const struct file *file = order < 0 ? before : after;
        json_t *changes = changes_of(by_name, old, new, file->component);
        json_array_append_new(json_object_get(changes, order < 0 ? "removed" : (order > 0 ? "added" : "changed")),
                              json_string(file->path));
    }
    json_t *components = json_array();
    for (void *at = json_object_iter(by_name); at; at = json_object_iter_next(by_name, at))
        json_array_append(components, json_object_iter_value(at));
    return components;
}
