#include "root/walk.h"

#include "base/bounds.h"
#include "base/machine.h"
#include "base/work.h"

/* A directory being walked, and those it was reached through. */
struct level {
    const char *source, *real, *relative;
    const struct level *above;
};

bool is_system_directory(const char *real)
{
    const char *const *shared = LIST("", "/", "/bin", "/sbin", "/etc", "/include", "/include/" MACHINE_MULTIARCH,
                                     "/lib", "/lib/" MACHINE_MULTIARCH, "/lib32", "/lib64", "/libexec", "/share",
                                     "/share/doc", "/share/man", "/src", "/opt", "/home", "/root", "/tmp", "/var");
    EACH_STRING (prefix, LIST("", "/usr", "/usr/local"))
        if (g_str_has_prefix(real, prefix) && g_strv_contains(shared, real + strlen(prefix)))
            return true;
    return path_below(real, "/proc") || path_below(real, "/sys") || same(real, "/dev");
}

static bool leave_link(Plan *plan, const char *link, const char *why)
{
    g_autofree char *target = g_file_read_link(link, NULL);
    plan_warn(plan, "left out %s -> %s: %s", link, target ? target : "?", why);
    return true;
}

static bool leads_back(const struct level *level, const char *real)
{
    for (; level; level = level->above)
        if (path_below(level->real, real))
            return true;
    return false;
}

static bool walk_directory(const struct walk *walk, const struct level *level, struct error *err);

/* `here->real` is right but for a link at its very end. */
static bool walk_name(const struct walk *walk, const struct level *here, struct error *err)
{
    Plan *plan = walk->plan;
    struct stat status;
    if (lstat(here->real, &status) != 0)
        return fail_errno(err, here->source, "cannot read %s", here->source);

    bool link = S_ISLNK(status.st_mode);
    g_autofree char *real = link ? path_real(here->real) : g_strdup(here->real);
    if (link && (!real || stat(real, &status) != 0)) {
        if (errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
            return fail_errno(err, here->source, "cannot follow the link %s", here->source);
        const char *why = errno == ELOOP ? "the link loops" : "the link is dangling";
        return !walk->wanted(walk->data, here->relative, false) || leave_link(plan, here->source, why);
    }
    if (!walk->wanted(walk->data, here->relative, S_ISDIR(status.st_mode)))
        return true;
    if (++plan->visited > MAX_FILES)
        return fail(err, here->source, "more than the limit of %u files and directories, at %s", MAX_FILES,
                    here->source)
            || hint(err, "name the install itself, not a directory above it, or leave parts out with a recipe");

    if (!g_utf8_validate(here->relative, -1, NULL)) {
        plan_warn(plan, "left out %s: JSON and Bazel cannot carry a name that is not UTF-8", here->source);
    } else if (S_ISREG(status.st_mode)) {
        struct entry entry = {.source = (char *)here->source,
                              .real = real,
                              .identity = identity_of(&status),
                              .executable = status.st_mode & S_IXUSR};
        return walk->visit(walk->data, here->relative, &entry, err);
    } else if (!S_ISDIR(status.st_mode)) {
        plan_warn(plan, "left out %s: it is a socket, FIFO or device", here->source);
    } else if (leads_back(here->above, real)) {
        leave_link(plan, here->source, "the link leads to a directory above itself");
    } else if (link && here->above && is_system_directory(real)) {
        leave_link(plan, here->source, "the link leads to a directory of the host");
    } else {
        return walk_directory(walk, &(struct level){here->source, real, here->relative, here->above}, err);
    }
    return true;
}

static bool walk_directory(const struct walk *walk, const struct level *level, struct error *err)
{
    const char *objection = *level->relative ? path_objection(level->relative) : NULL;
    if (objection)
        return fail(err, level->source, "cannot pack %s: its path in the tree %s", level->source, objection);
    g_autoptr(GPtrArray) names = work_may_continue(err) ? directory_list(level->real, err) : NULL;
    if (!names)
        return false;
    EACH (const char, name, names) {
        g_autofree char *relative = path_join(level->relative, name);
        /* In a shared prefix most names are of no interest, and cost no system call. */
        if (!walk->wanted(walk->data, relative, true))
            continue;
        g_autofree char *source = path_join(level->source, name);
        g_autofree char *real = path_join(level->real, name);
        if (!walk_name(walk, &(struct level){source, real, relative, level}, err))
            return false;
    }
    return true;
}

bool walk_run(const struct walk *walk, const char *start, struct error *err)
{
    g_autofree char *real = path_real(start);
    return walk_name(walk, &(struct level){start, real ? real : start, "", NULL}, err);
}
