#include "pipeline/report.h"

#include "base/staging.h"

json_t *report_origin(const struct entry *entry)
{
    return json_pack("{s:s, s:s, s:I, s:o, s:o, s:o*}", "path", entry->path, "component", entry_owner(entry), "size",
                     (json_int_t)entry_size(entry), "rule", json_text(entry->reason), "source",
                     json_text(entry->source), "real",
                     same(entry->source, entry->real) ? NULL : json_text(entry->real));
}

json_t *report_components(const Plan *plan)
{
    json_t *components = json_array();
    EACH (const struct component, component, plan->components) {
        if (!component->installs->len)
            continue;
        json_t *roots = json_array();
        EACH (const struct install, install, component->installs)
            json_array_append_new(roots, json_text(install->directory));
        json_array_append_new(
            components,
            json_pack("{s:s, s:s, s:o}", "name", component->name, "version", component->version, "installs", roots));
    }
    return components;
}

/* Appends `text` to the file, and empties it. */
static bool write_out(int fd, const char *path, GString *text, uint64_t *written, struct error *err)
{
    if (!file_write_at(fd, path, text->str, text->len, *written, err))
        return false;
    *written += text->len;
    g_string_truncate(text, 0);
    return true;
}

bool report_write(const Plan *plan, const struct built *built, json_t *options, const char *path, struct error *err)
{
    json_auto_t *head = json_pack("{s:s, s:s, s:s, s:s, s:O?, s:o, s:o, s:o, s:O?}", "gpuroot", GPUROOT_VERSION, "id",
                                  digest_hex(&built->manifest->id).text, "sha256",
                                  digest_hex(&built->packed.sha256).text, "encoder", built->packed.encoder, "options",
                                  options, "components", report_components(plan), "notes", json_of_strings(plan->notes),
                                  "warnings", json_of_strings(plan->warnings->texts), "smoke", built->smoke);

    /* The files follow one to a line, and are never all in memory. */
    g_autofree char *start = json_dumps(head, JSON_INDENT(1));
    g_autoptr(GString) text = g_string_new_len(start, (gssize)(strlen(start) - strlen("\n}")));
    g_string_append(text, ",\n \"files\": [");
    AUTO_CLOSE int fd = file_create(path, staging_file_mode(), err);
    if (fd < 0)
        return false;
    uint64_t written = 0;
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    for (guint i = 0; i < entries->len; i++) {
        json_auto_t *origin = report_origin(entries->pdata[i]);
        g_autofree char *line = json_dumps(origin, 0);
        g_string_append(g_string_append(text, i ? ",\n  " : "\n  "), line);
        if (text->len >= MIB && !write_out(fd, path, text, &written, err))
            return false;
    }
    g_string_append(text, "\n ]\n}\n");
    return write_out(fd, path, text, &written, err) && file_close(&fd, path, err);
}
