#include "base/confined.h"

#include "base/files.h"
#include "base/path.h"

#include <dirent.h>
#include <fnmatch.h>

#define MOST_LINKS 40U

void confined_note_failure(struct confinement *inside, const char *path)
{
    int why = errno;
    bool is_an_answer =
        why == ENOENT || why == ENOTDIR || why == ELOOP || why == ENAMETOOLONG || why == EACCES || why == EPERM;
    if (!is_an_answer)
        (void)fail_errno(&inside->trouble, path, "cannot read %s", path);
    errno = why;
}

/* Follows `path` from the directory `at`, which holds no link, and leaves `at` where it led. */
static bool follow(const char *top, GString *at, const char *path, uint32_t *links)
{
    size_t top_length = strlen(top);
    if (*path == '/')
        g_string_truncate(at, top_length);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++) {
        size_t parent_length = at->len;
        if (same(*name, "..") && at->len > top_length)
            g_string_truncate(at, (size_t)(strrchr(at->str, '/') - at->str));
        if (g_strv_contains(LIST("", ".", ".."), *name))
            continue;

        g_string_append(g_string_append_c(at, '/'), *name);
        char target[PATH_MAX];
        ssize_t length = readlink(at->str, target, sizeof target - 1);
        if (length < 0 && errno == EINVAL)
            continue;
        if (length < 0)
            return false;
        if (++*links > MOST_LINKS) {
            errno = ELOOP;
            return false;
        }
        target[length] = '\0';
        g_string_truncate(at, parent_length);
        if (!follow(top, at, target, links))
            return false;
    }
    return true;
}

char *confined_file(struct confinement *inside, const char *path)
{
    g_autoptr(GString) at = g_string_new(inside->top);
    uint32_t links = 0;
    if (!follow(inside->top, at, path, &links)) {
        confined_note_failure(inside, path);
        return NULL;
    }
    return g_strconcat(at->str, same(at->str, inside->top) ? "/" : "", NULL);
}

char *confined_real(struct confinement *inside, const char *path)
{
    g_autofree char *file = confined_file(inside, path);
    return file ? g_strdup(file + strlen(inside->top)) : NULL;
}

char *confined_link(struct confinement *inside, const char *path)
{
    if (g_strv_contains(LIST("", ".", ".."), path_name(path)))
        return confined_file(inside, path);
    g_autofree char *parent = path_parent(path);
    g_autofree char *directory = confined_file(inside, parent);
    return directory ? path_join(directory, path_name(path)) : NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static void add_matches(struct confinement *inside, const char *directory, char *const *patterns, GPtrArray *found);

static void add_listed_matches(struct confinement *inside, const char *directory, char *const *patterns,
                               GPtrArray *found)
{
    g_autofree char *file = confined_file(inside, directory);
    if (!file)
        return;
    g_autoptr(DIR) listing = opendir(file);
    if (!listing) {
        confined_note_failure(inside, directory);
        return;
    }
    for (;;) {
        errno = 0;
        const struct dirent *item = readdir(listing);
        if (!item && errno)
            confined_note_failure(inside, directory);
        if (!item)
            return;
        if (fnmatch(patterns[0], item->d_name, FNM_PERIOD) != 0)
            continue;
        g_autofree char *path = g_build_filename(directory, item->d_name, NULL);
        add_matches(inside, path, patterns + 1, found);
    }
}

/* `patterns` has one for each level that is left. */
static void add_matches(struct confinement *inside, const char *directory, char *const *patterns, GPtrArray *found)
{
    if (!patterns[0]) {
        g_autofree char *link = confined_link(inside, directory);
        struct stat status;
        if (link && lstat(link, &status) == 0)
            strings_add(found, directory);
    } else if (strpbrk(patterns[0], "*?[\\")) {
        add_listed_matches(inside, directory, patterns, found);
    } else {
        g_autofree char *path = g_build_filename(directory, patterns[0], NULL);
        add_matches(inside, path, patterns + 1, found);
    }
}

GPtrArray *confined_glob(struct confinement *inside, const char *directory, const char *pattern)
{
    g_autoptr(GPtrArray) alternatives = strings_new();
    patterns_add(alternatives, pattern);
    GPtrArray *found = strings_new();
    EACH (const char, alternative, alternatives) {
        g_auto(GStrv) levels = g_strsplit(alternative, "/", -1);
        add_matches(inside, directory, levels, found);
    }
    strings_sort_by_version(found);
    return found;
}

int confined_open(struct confinement *inside, const char *path, struct stat *status)
{
    g_autofree char *file = confined_file(inside, path);
    if (!file || stat(file, status) != 0 || !S_ISREG(status->st_mode))
        return -1;
    int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        confined_note_failure(inside, path);
    return fd;
}

GBytes *confined_peek(struct confinement *inside, const char *path, uint64_t limit)
{
    struct stat status;
    AUTO_CLOSE int fd = confined_open(inside, path, &status);
    if (fd < 0 || (uint64_t)status.st_size > limit)
        return NULL;
    size_t size = (size_t)status.st_size;
    g_autofree char *text = g_malloc0(size + 1);
    if (!file_read_at(fd, path, text, size, 0, &inside->trouble))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&text), size);
}

Binary *confined_binary(struct confinement *inside, const char *path)
{
    struct stat status;
    AUTO_CLOSE int fd = confined_open(inside, path, &status);
    return fd < 0 ? NULL : binary_read_from(fd);
}
