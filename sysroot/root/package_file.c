#include "root/package_file.h"

#include "base/files.h"
#include "base/path.h"
#include "base/text.h"
#include "root/alternatives.h"

#include <archive_entry.h>

#define MOST_SCRIPT_BYTES MIB
#define MOST_RPM_HEADER_BYTES (8 * MIB)

struct merging {
    struct extraction *extraction;
    GPtrArray *alternatives; /* struct variable */
    uint32_t tarballs;
    struct error *err;
};

static void add_alternatives(const struct merging *merging, const char *script)
{
    g_autoptr(GPtrArray) links = alternatives_in(script);
    EACH (const struct variable, link, links)
        variables_set(merging->alternatives, link->name, link->value);
}

static bool read_control(const struct merging *merging, Reader *control, const char *path)
{
    struct archive_entry *entry;
    for (uint32_t i = 0; i < 100 && archive_read_next_header(control, &entry) == ARCHIVE_OK; i++) {
        if (!same(path_name(reader_path(entry)), "postinst"))
            continue;
        g_autofree char *script = g_malloc0(MOST_SCRIPT_BYTES + 1);
        if (archive_read_data(control, script, MOST_SCRIPT_BYTES) < 0)
            return reader_fail(control, path, merging->err);
        add_alternatives(merging, script);
    }
    return true;
}

/* Both kinds hold their files in an archive of their own, whose name starts with `payload`. */
static bool unpack_nested(const struct merging *merging, const char *path, const char *payload, const char *under)
{
    g_autoptr(Reader) outer = reader_open(path, merging->err);
    if (!outer)
        return false;
    struct archive_entry *entry;
    int result;
    while ((result = archive_read_next_header(outer, &entry)) == ARCHIVE_OK) {
        bool is_control = g_str_has_prefix(reader_path(entry), "control.tar");
        if (!is_control && !g_str_has_prefix(reader_path(entry), payload))
            continue;
        g_autoptr(Reader) inner = reader_open_member(outer, path, merging->err);
        if (!inner || (is_control && !read_control(merging, inner, path)))
            return false;
        if (!is_control)
            return extract_all(merging->extraction, inner, path, under, AS_A_PACKAGE, merging->err);
    }
    if (result != ARCHIVE_EOF)
        return reader_fail(outer, path, merging->err);
    return fail(merging->err, path, "%s is not the package that its name says: it has no %s*", path, payload);
}

static bool unpack_deb(struct merging *merging, const char *path)
{
    return unpack_nested(merging, path, "data.tar", "/");
}

static bool unpack_conda(struct merging *merging, const char *path)
{
    return unpack_nested(merging, path, "pkg-", CONDA_PLACE);
}

static bool unpack_old_conda(struct merging *merging, const char *path)
{
    return extract_file(merging->extraction, path, CONDA_PLACE, AS_A_PACKAGE, merging->err);
}

static bool unpack_wheel(struct merging *merging, const char *path)
{
    return extract_file(merging->extraction, path, WHEELS_PLACE, AS_A_PACKAGE, merging->err);
}

/* Its scripts are plain strings in the header, which libarchive passes over. */
static bool unpack_rpm(struct merging *merging, const char *path)
{
    struct stat status;
    AUTO_CLOSE int fd = file_open(path, &status, merging->err);
    if (fd < 0)
        return false;
    size_t size = MIN((uint64_t)status.st_size, MOST_RPM_HEADER_BYTES);
    g_autofree char *start = g_malloc0(size + 1);
    if (!file_read_at(fd, path, start, size, 0, merging->err))
        return false;
    for (const char *text = start; text < start + size; text += strlen(text) + 1)
        if (strstr(text, "alternatives") && strstr(text, "--install"))
            add_alternatives(merging, text);
    return extract_file(merging->extraction, path, "/", AS_A_PACKAGE, merging->err);
}

/* Each is an install of its own. */
static bool unpack_tarball(struct merging *merging, const char *path)
{
    g_autofree char *plain =
        g_strcanon(g_strndup(path_name(path), 100), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    g_autofree char *place = g_strdup_printf(TARBALLS_PLACE "/%u-%s", ++merging->tarballs, plain);
    return extract_file(merging->extraction, path, place, AS_A_PACKAGE, merging->err);
}

static const struct {
    const char *pattern;
    bool (*unpack)(struct merging *merging, const char *path);
} kinds[] = {
    {"(?i)\\.deb\\z", unpack_deb},     {"(?i)\\.rpm\\z", unpack_rpm},
    {"(?i)\\.conda\\z", unpack_conda}, {"(?i)-[^-/]+-\\w*\\d\\.tar\\.bz2\\z", unpack_old_conda},
    {"(?i)\\.whl\\z", unpack_wheel},   {"(?i)\\.(?:tar(?:\\.(?:gz|xz|zst|bz2))?|t[gx]z)\\z", unpack_tarball},
};

bool is_package_name(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (text_matches(path, kinds[i].pattern))
            return true;
    return false;
}

static bool unpack_one(struct merging *merging, const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (text_matches(path, kinds[i].pattern))
            return kinds[i].unpack(merging, path);
    return fail(merging->err, path, "--package %s: its name is not that of a package", path)
        || hint(merging->err, "give a .deb, .rpm, .conda, .whl or tar file; name a directory with --cuda or --rocm");
}

/* As in any current distribution, /bin and /lib are /usr's. */
static bool prepare_root(struct extraction *extraction, struct error *err)
{
    EACH_STRING (name, LIST("bin", "lib", "lib64", "sbin")) {
        g_autofree char *directory = g_build_filename(extraction->inside.top, "usr", name, NULL);
        g_autofree char *target = path_join("usr", name);
        if (!directory_create(directory, err) || !extract_link(extraction, name, target, "the packages", err))
            return false;
    }
    EACH_STRING (place, LIST("usr", CONDA_PLACE)) {
        g_autofree char *mark = g_build_filename(extraction->inside.top, place, SHARED_MARK, NULL);
        if (!directory_create_parent(mark, err) || !file_write(mark, "", 0, 0644, err))
            return false;
    }
    return true;
}

static bool link_alternatives(const struct merging *merging)
{
    struct confinement *inside = &merging->extraction->inside;
    EACH (const struct variable, link, merging->alternatives) {
        g_autofree char *target = confined_file(inside, link->value);
        g_autofree char *taken = confined_file(inside, link->name);
        if (target && !taken
            && !extract_link(merging->extraction, link->name, link->value, "a package's script", merging->err))
            return false;
    }
    return true;
}

/* One link can climb through another. */
static bool check_links(const struct extraction *extraction, struct error *err)
{
    const char *top = extraction->inside.top;
    EACH (const char, link, extraction->links) {
        g_autofree char *real = path_real(link);
        if (real && !path_below(real, top))
            return fail(err, NULL, "the packages are refused: their entry %s is a link that leads out of the root",
                        link + strlen(top));
    }
    return true;
}

bool packages_unpack(struct extraction *extraction, const GPtrArray *files, struct error *err)
{
    g_autoptr(GPtrArray) alternatives = variables_new();
    struct merging merging = {extraction, alternatives, 0, err};
    bool is_empty = extraction->entries == 0;
    g_autoptr(GPtrArray) links = strings_new();
    extraction->links = links;
    bool done = !is_empty || prepare_root(extraction, err);
    EACH (const char, path, files) {
        extraction->package = path;
        done = done && unpack_one(&merging, path);
    }
    extraction->package = NULL;
    done = done && link_alternatives(&merging) && (!is_empty || check_links(extraction, err));
    extraction->links = NULL;
    return done;
}
