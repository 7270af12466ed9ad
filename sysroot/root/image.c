#include "root/image.h"

#include "base/files.h"
#include "base/json.h"
#include "base/path.h"

#define MOST_JSON_BYTES (4 * MIB)
#define MOST_LAYERS 1000U
#define MOST_NESTING 4U
#define SHA256 "sha256:"

struct image {
    struct confinement *layout;
    const char *tag, *name;
    struct extraction *extraction;
    GPtrArray *environment;
    struct error *err;
};

static bool damaged(const struct image *image, const char *subject, const char *problem)
{
    return fail(image->err, image->name, "the image %s is damaged: %.200s %s", image->name, subject, problem)
        || hint(image->err, "pull or save it again");
}

static bool has_file(const char *directory, const char *name)
{
    g_autofree char *path = path_join(directory, name);
    return is_file(path);
}

bool is_image_layout(const char *directory)
{
    g_autofree char *usr = path_join(directory, "usr");
    return has_file(directory, "oci-layout") || (has_file(directory, "manifest.json") && !is_directory(usr));
}

static bool parse_digest(const struct image *image, const char *text, struct digest *digest)
{
    if (text && g_str_has_prefix(text, SHA256) && digest_parse(text + strlen(SHA256), digest))
        return true;
    return damaged(image, text ? text : "a descriptor", "is no SHA-256 digest");
}

static char *blob_path(const struct digest *digest)
{
    return g_strconcat("blobs/sha256/", digest_hex(digest).text, NULL);
}

/* `expected` may be NULL. */
static json_t *read_json(const struct image *image, const char *path, const struct digest *expected)
{
    g_autoptr(GBytes) bytes = confined_peek(image->layout, path, MOST_JSON_BYTES);
    if (!bytes)
        return null_after(damaged(image, path, "is missing, or passes the limit of 4 MiB"));
    struct digest actual = digest_of_bytes(bytes);
    if (expected && !digest_equal(&actual, expected))
        return null_after(damaged(image, path, "has the wrong digest"));
    json_t *document = json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0, NULL);
    return document ? document : null_after(damaged(image, path, "is not JSON"));
}

static json_t *read_described(const struct image *image, const json_t *descriptor)
{
    struct digest digest;
    if (!parse_digest(image, json_get_text(descriptor, "digest"), &digest))
        return NULL;
    g_autofree char *path = blob_path(&digest);
    return read_json(image, path, &digest);
}

struct hashed {
    int fd;
    Hasher *hasher;
    char buffer[128 * KIB];
};

static la_ssize_t read_hashed(Reader *reader, void *data, const void **bytes)
{
    struct hashed *hashed = data;
    ssize_t size = work_interruption() ? -1 : read(hashed->fd, hashed->buffer, sizeof hashed->buffer);
    if (size < 0)
        archive_set_error(reader, errno, "%s", g_strerror(errno));
    else
        hasher_add(hashed->hasher, hashed->buffer, (size_t)size);
    *bytes = hashed->buffer;
    return size;
}

static bool apply_layer(const struct image *image, const char *path, const struct digest *expected)
{
    struct stat status;
    AUTO_CLOSE int fd = confined_open(image->layout, path, &status);
    if (fd < 0)
        return damaged(image, path, "is missing");
    g_autoptr(Hasher) hasher = hasher_new();
    g_autofree struct hashed *hashed = g_new(struct hashed, 1);
    hashed->fd = fd;
    hashed->hasher = hasher;
    g_autofree char *name = g_strdup_printf("the layer %.12s of %s", digest_hex(expected).text, image->name);
    g_autoptr(Reader) reader = reader_new();
    archive_read_support_format_empty(reader);
    if (archive_read_open(reader, hashed, NULL, read_hashed, NULL) != ARCHIVE_OK)
        return reader_fail(reader, name, image->err);
    if (!extract_all(image->extraction, reader, name, "/", AS_A_LAYER, image->err))
        return false;

    const void *rest;
    for (la_ssize_t size = 1; size != 0;)
        if ((size = read_hashed(reader, hashed, &rest)) < 0)
            return reader_fail(reader, name, image->err);
    struct digest actual = hasher_finish(hasher);
    return digest_equal(&actual, expected) || damaged(image, path, "has the wrong digest");
}

static bool take_config(const struct image *image, const json_t *config, const json_t *layers)
{
    if (!json_is_array(layers) || json_array_size(layers) > MOST_LAYERS)
        return damaged(image, "its list of layers", "is missing, or passes the limit of 1,000");
    g_autoptr(GPtrArray) settings = strings_of_json(json_object_get(json_object_get(config, "config"), "Env"));
    strings_add_all(image->environment, strings_vector(settings));
    return true;
}

/* As a registry spells it, "docker.io/nvidia/cuda:13.0", or as users do. */
static bool answers_to(const char *whole, const char *tag)
{
    if (!whole || !g_str_has_suffix(whole, tag))
        return false;
    size_t before = strlen(whole) - strlen(tag);
    return before == 0 || whole[before - 1] == ':' || whole[before - 1] == '/';
}

static bool has_tag(const GPtrArray *tags, const char *tag)
{
    EACH (const char, whole, tags)
        if (answers_to(whole, tag))
            return true;
    return false;
}

static GPtrArray *tags_of(const json_t *item)
{
    GPtrArray *tags = strings_of_json(json_object_get(item, "RepoTags"));
    EACH_STRING (key, LIST("org.opencontainers.image.ref.name", "io.containerd.image.name"))
        strings_add_all(tags, LIST(json_get_text(json_object_get(item, "annotations"), key)));
    return tags;
}

static bool is_for_this_cpu(const json_t *item)
{
    const char *architecture = json_get_text(json_object_get(item, "platform"), "architecture");
    return !architecture || same(architecture, platform_here()->architecture);
}

/* The one image of a list that is meant. Two tags of one image are no choice. */
static const json_t *choose(const struct image *image, const json_t *items, const char *tag)
{
    const json_t *chosen = NULL;
    bool several = false;
    g_autoptr(GPtrArray) known = strings_new();
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        g_autoptr(GPtrArray) tags = tags_of(item);
        strings_add_all(known, strings_vector(tags));
        if (!is_for_this_cpu(item) || (tag && !has_tag(tags, tag)))
            continue;
        const char *digest = json_get_text(item, "digest");
        several |= chosen && (!digest || !same(digest, json_get_text(chosen, "digest")));
        chosen = item;
    }
    if (chosen && !several)
        return chosen;
    g_autofree char *tags = strings_summary(known, 8);
    (void)fail(image->err, image->name, "%s holds %s for %s%s%s", image->name, several ? "several images" : "no image",
               platform_here()->architecture, tag ? " with the tag " : "", tag ? tag : "");
    if (known->len)
        (void)hint(image->err, "write --root PATH:TAG, with one of: %s", tags);
    return NULL;
}

static json_t *find_oci_manifest(const struct image *image)
{
    json_auto_t *document = read_json(image, "index.json", NULL);
    for (uint32_t depth = 0; document && json_object_get(document, "manifests"); depth++) {
        if (depth == MOST_NESTING)
            return null_after(damaged(image, "its index", "is nested too deeply"));
        const json_t *item = choose(image, json_object_get(document, "manifests"), depth == 0 ? image->tag : NULL);
        json_t *next = item ? read_described(image, item) : NULL;
        json_decref(document);
        document = next;
    }
    return json_incref(document);
}

static bool unpack_oci(const struct image *image)
{
    json_auto_t *manifest = find_oci_manifest(image);
    json_auto_t *config = manifest ? read_described(image, json_object_get(manifest, "config")) : NULL;
    const json_t *layers = json_object_get(manifest, "layers");
    if (!config || !take_config(image, config, layers))
        return false;
    for (size_t i = 0; i < json_array_size(layers); i++) {
        struct digest digest;
        if (!parse_digest(image, json_get_text(json_array_get(layers, i), "digest"), &digest))
            return false;
        g_autofree char *path = blob_path(&digest);
        if (!apply_layer(image, path, &digest))
            return false;
    }
    return true;
}

/* Its layers are plain tars, whose digests are in the configuration. */
static bool unpack_docker(const struct image *image)
{
    json_auto_t *list = read_json(image, "manifest.json", NULL);
    const json_t *item = list ? choose(image, list, image->tag) : NULL;
    const char *config_path = json_get_text(item, "Config");
    if (!config_path)
        return damaged(image, "manifest.json", "names no configuration");
    json_auto_t *config = read_json(image, config_path, NULL);
    const json_t *layers = json_object_get(item, "Layers");
    if (!config || !take_config(image, config, layers))
        return false;
    const json_t *digests = json_object_get(json_object_get(config, "rootfs"), "diff_ids");
    if (json_array_size(digests) != json_array_size(layers))
        return damaged(image, config_path, "does not have a digest for each layer");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const char *path = json_string_value(json_array_get(layers, i));
        struct digest digest;
        if (!parse_digest(image, json_string_value(json_array_get(digests, i)), &digest)
            || !apply_layer(image, path ? path : "", &digest))
            return false;
    }
    return true;
}

bool image_unpack(struct extraction *extraction, const char *directory, const char *tag, const char *name,
                  GPtrArray *environment, struct error *err)
{
    g_autofree char *top = path_real(directory);
    if (!top)
        return fail_errno(err, directory, "cannot read %s", directory);
    AUTO_CONFINEMENT struct confinement layout = {.top = top};
    const struct image image = {&layout, tag, name, extraction, environment, err};
    return has_file(top, "oci-layout") ? unpack_oci(&image) : unpack_docker(&image);
}
