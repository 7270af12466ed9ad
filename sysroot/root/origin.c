#include "root/origin.h"

#include "base/path.h"
#include "root/image.h"
#include "root/package_file.h"

/* PATH:TAG, where a tag may hold colons too. */
static char *split_tag(const char *given, const char **tag)
{
    *tag = NULL;
    for (const char *colon = given; access(given, F_OK) != 0 && (colon = strchr(colon + 1, ':'));) {
        g_autofree char *path = g_strndup(given, (size_t)(colon - given));
        *tag = colon + 1;
        if (access(path, F_OK) == 0)
            return g_steal_pointer(&path);
    }
    *tag = NULL;
    return g_strdup(given);
}

/* A new directory in the scratch one, with its links resolved. */
static char *make_scratch(Origin *origin, const char *name, struct error *err)
{
    const char *parent = g_getenv("TMPDIR");
    if (!origin->scratch.directory && !staging_begin(&origin->scratch, parent && *parent ? parent : "/var/tmp", err))
        return null_after(hint(err, "point TMPDIR at a directory with room for the unpacked files"));
    g_autofree char *path = path_join(origin->scratch.directory, name);
    char *real = directory_create(path, err) ? path_real(path) : NULL;
    return real ? real : null_after(fail_errno(err, path, "cannot read %s", path));
}

static bool unpack_image(Origin *origin, struct extraction *extraction, const char *layout, const char *tag,
                         const char *name, struct error *err)
{
    g_free(origin->root);
    extraction->inside.top = origin->root = make_scratch(origin, "image", err);
    extraction->bytes = 0;
    return origin->root && image_unpack(extraction, layout, tag, name, origin->environment, err);
}

static bool open_root(Origin *origin, struct extraction *extraction, const char *given, struct error *err)
{
    const char *tag;
    g_autofree char *path = split_tag(given, &tag);
    if (is_directory(path)) {
        origin->root = g_strdup(path);
    } else {
        extraction->inside.top = origin->root = make_scratch(origin, "tar", err);
        if (!origin->root || !extract_file(extraction, path, "/", AS_A_LAYER, err))
            return false;
    }
    g_autofree char *layout = g_strdup(origin->root);
    if (!is_image_layout(layout))
        return !tag || fail(err, given, "--root %s: %s is no image, so it has no tags", given, path);
    bool done = unpack_image(origin, extraction, layout, tag, path, err);
    if (!is_directory(path))
        remove_tree(layout);
    return done;
}

static bool add_packages(Origin *origin, struct extraction *extraction, const GPtrArray *packages, struct error *err)
{
    if (origin->root && !origin->scratch.directory)
        return fail(err, origin->root, "--package would have to write in %s", origin->root)
            || hint(err, "give --root a tar or an image, or give every package and no --root");
    if (origin->root) {
        origin->over_an_image = true;
        origin->packages = g_strdup("/");
        return packages_unpack(extraction, packages, err);
    }
    extraction->inside.top = origin->packages = make_scratch(origin, "packages", err);
    if (!origin->packages || !packages_unpack(extraction, packages, err))
        return false;
    g_autofree char *loader = confined_file(&extraction->inside, platform_here()->loader);
    if (loader) {
        origin->root = origin->packages;
        origin->packages = g_strdup("/");
    }
    return true;
}

Origin *origin_open(const char *root, const GPtrArray *packages, struct work *work, struct error *err)
{
    g_autoptr(Origin) origin = g_new0(Origin, 1);
    origin->environment = strings_new();
    origin->package_files = packages;
    origin->by_packages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct extraction extraction = {.work = work, .by_packages = origin->by_packages};
    if (root || packages)
        work_stage(work, "unpacking", 0);
    bool done = (!root || open_root(origin, &extraction, root, err))
        && (!packages || add_packages(origin, &extraction, packages, err));
    if (extraction.inside.trouble.message) {
        error_clear(err);
        error_move(err, &extraction.inside.trouble);
        return NULL;
    }
    if (!origin->root)
        origin->root = g_strdup("/");
    return done ? g_steal_pointer(&origin) : NULL;
}

void origin_close(Origin *origin)
{
    g_hash_table_unref(origin->by_packages);
    staging_clear(&origin->scratch);
    g_free(origin->root);
    g_free(origin->packages);
    g_ptr_array_unref(origin->environment);
    g_free(origin);
}
