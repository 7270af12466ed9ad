/* The two ways in which Bazel takes an archive without a network. */
#include "export/export.h"

#include "base/lock.h"
#include "base/path.h"
#include "base/staging.h"
#include "base/text.h"
#include "emit/stanza.h"

bool export_distdir(const struct export *export, struct error *err)
{
    /* Bazel looks for the base name of the stanza's URL. */
    g_autofree char *url = bazel_url(export->url, export->archive->path);
    g_autofree char *name = g_uri_unescape_string(path_name(url), "/");
    g_autofree char *directory = path_absolute(export->output);
    g_autofree char *final = path_join(directory, name ? name : path_name(url));
    struct digest sha256;
    if (!export_copy(export, final, &sha256, err))
        return false;
    g_autofree char *stanza = bazel_stanza(url, &sha256, manifest_is_closed(export->archive->manifest));
    g_autofree char *word = text_printable(directory, false);
    json_object_set_new(export->result, "stanza", json_text(stanza));
    export_report(export, final, "# bazel build --distdir=%s ...\n%s", word, stanza);
    return true;
}

/* Bazel's versions are dotted numbers, then one "-" and a label. */
static char *module_version(const Manifest *manifest)
{
    g_autofree char *stem = manifest_stem(manifest);
    g_autofree char *numbers = text_find(stem, "-(\\d+(?:\\.\\d+)*)");
    return g_strdup_printf("%s-g%.12s", numbers && manifest->installed->len ? numbers : "0",
                           digest_hex(&manifest->id).text);
}

static bool add_version(const char *module, const char *version, struct error *err)
{
    g_autofree char *lock_path = path_join(module, ".lock");
    AUTO_CLOSE int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0 || !lock_byte(lock, 0, LOCK_EXCLUSIVE, true))
        return fail_errno(err, lock_path, "cannot lock %s", lock_path);

    g_autofree char *path = path_join(module, "metadata.json");
    json_auto_t *metadata = is_file(path)
        ? json_read(path, 16 * MIB, err)
        : json_pack("{s:[], s:[], s:{}}", "maintainers", "versions", "yanked_versions");
    if (!metadata)
        return false;
    json_t *versions = json_object_get(metadata, "versions");
    if (!json_is_array(versions))
        return fail(err, path, "%s has no list of \"versions\"", path) || hint(err, "repair it, or remove it");
    g_autoptr(GPtrArray) known = strings_of_json(versions);
    if (!strings_contain(known, version))
        json_array_append_new(versions, json_string(version));
    return json_write(path, metadata, err);
}

bool export_registry(const struct export *export, struct error *err)
{
    g_autofree char *registry = path_absolute(export->output);
    g_autofree char *version = module_version(export->archive->manifest);
    g_autofree char *stem = manifest_stem(export->archive->manifest);
    g_autofree char *copy = g_strdup_printf("%s/archives/%s.tar.zst", registry, stem);
    struct digest sha256;
    if (!export_copy(export, copy, &sha256, err))
        return false;

    /* The version is listed last, so a registry that an export did not finish is still a sound one. */
    g_autofree char *module = path_join(registry, "modules/gpuroot");
    g_autofree char *module_file = g_strdup_printf("%s/%s/MODULE.bazel", module, version);
    g_autofree char *source_file = g_strdup_printf("%s/%s/source.json", module, version);
    g_autofree char *settings_file = path_join(registry, "bazel_registry.json");
    g_autofree char *module_text = bazel_module(version);
    g_autofree char *integrity = digest_integrity(&sha256);
    g_autofree char *base = export->url ? g_build_path("/", export->url, "archives", NULL) : NULL;
    g_autofree char *url = bazel_url(base, copy);
    json_auto_t *source = json_pack("{s:s, s:s}", "url", url, "integrity", integrity);
    json_auto_t *settings = json_pack("{s:[]}", "mirrors");
    if (!json_write(source_file, source, err) || !staging_write(module_file, module_text, strlen(module_text), err)
        || (!is_file(settings_file) && !json_write(settings_file, settings, err)) || !add_version(module, version, err))
        return false;

    g_autofree char *registry_url = export->url ? text_printable(export->url, false) : bazel_url(NULL, registry);
    json_object_set_new(export->result, "version", json_string(version));
    export_report(export, registry,
                  "# bazel build --registry=%s ...\nbazel_dep(name = \"gpuroot\", version = \"%s\")\n", registry_url,
                  version);
    return true;
}
