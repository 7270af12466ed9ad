#include "audit/diagnose.h"

#include "audit/site.h"
#include "base/files.h"
#include "base/path.h"

struct examiner {
    const Owners *owners;
    Links *links;
    const struct intended *sysroot;
    GStringChunk *names;
    GHashTable *facts;     /* a path of the log -> struct facts */
    GHashTable *roots;     /* of the toolkits in the log, as it spells them */
    const char *workspace; /* the first that the log shows */
    bool from_sandbox;     /* under `gpuroot run` the tree is the root */
};

/* What holds of an absolute path, whichever rule names it. */
struct facts {
    const char *path; /* without "." and ".." */
    struct owner owner;
};

static bool is_in_tree(const Examiner *examiner, const char *path)
{
    const struct intended *sysroot = examiner->sysroot;
    const char *rest = sysroot->tree ? path_below(path, sysroot->tree) : NULL;
    return rest && manifest_find(sysroot->manifest, rest);
}

static bool is_in_tree_as_root(const Examiner *examiner, const char *path)
{
    return examiner->sysroot->manifest && manifest_find(examiner->sysroot->manifest, path + 1);
}

static void learn(Examiner *examiner, enum wording wording, const char *spelled)
{
    if (*spelled != '/' || g_hash_table_contains(examiner->facts, spelled))
        return;
    g_autofree char *path = g_canonicalize_filename(spelled, "/");
    struct facts *facts = g_new(struct facts, 1);
    *facts = (struct facts){same(path, spelled) ? spelled : g_string_chunk_insert_const(examiner->names, path),
                            owner_of(examiner->owners, path)};
    g_hash_table_insert(examiner->facts, (void *)spelled, facts);
    if (facts->owner.kind == OWNER_TOOLKIT && facts->owner.root)
        g_hash_table_add(examiner->roots, (void *)facts->owner.root);
    examiner->from_sandbox |=
        wording == WORDING_DEPFILE && !path_below(path, "/usr") && is_in_tree_as_root(examiner, path) && !is_file(path);
}

Examiner *examiner_new(const Log *log, const Owners *owners, Links *links, const struct intended *sysroot,
                       GStringChunk *names)
{
    Examiner *examiner = g_new(Examiner, 1);
    *examiner = (Examiner){.owners = owners,
                           .links = links,
                           .sysroot = sysroot,
                           .names = names,
                           .facts = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           .roots = g_hash_table_new(g_str_hash, g_str_equal)};
    EACH (const struct complaint, complaint, log->complaints) {
        if (!examiner->workspace)
            examiner->workspace = site_of(complaint, names).workspace;
        EACH (const char, path, complaint->paths)
            learn(examiner, complaint->wording, path);
    }
    return examiner;
}

void examiner_free(Examiner *examiner)
{
    g_hash_table_unref(examiner->facts);
    g_hash_table_unref(examiner->roots);
    g_free(examiner);
}

/* One complaint. */
struct hearing {
    Examiner *examiner;
    const struct complaint *complaint;
    struct site site;
    const char *compiler; /* its directory, if only a compiler's own headers are rejected */
    bool compiler_is_here;
};

static struct diagnosis about_toolkit(const struct hearing *hearing, enum trouble trouble, const struct owner *owner)
{
    return (struct diagnosis){
        .trouble = trouble, .toolkit = owner->toolkit, .root = owner->root, .workspace = hearing->site.workspace};
}

static struct diagnosis about_rule(const struct hearing *hearing, enum trouble trouble, const char *subject)
{
    return (struct diagnosis){.trouble = trouble, .subject = subject, .rule = hearing->complaint->rule};
}

/* A log from another machine: its links cannot be seen, but both spellings of one root can. */
static const char *other_spelling_of(const Examiner *examiner, const struct owner *owner)
{
    const char *version = owner->root_is_named ? strrchr(path_name(owner->root), '-') : NULL;
    g_autofree char *plain = version ? g_strndup(owner->root, (size_t)(version - owner->root)) : NULL;
    if (!plain || !g_hash_table_contains(examiner->roots, plain))
        return NULL;
    g_autofree char *link =
        g_strdup_printf("%s -> %s (both are in the input; no such link on this machine)", plain, owner->root);
    return g_string_chunk_insert_const(examiner->names, link);
}

/* A header outside the workspace and Bazel's directories. */
static struct diagnosis diagnose_outsider(const struct hearing *hearing, const struct facts *facts)
{
    const struct owner *owner = &facts->owner;
    if (owner->kind == OWNER_SYSTEM)
        return (struct diagnosis){.trouble = TROUBLE_SYSTEM};
    if (owner->kind == OWNER_COMPILER && !hearing->compiler)
        return (struct diagnosis){.trouble = TROUBLE_SYSTEM};
    if (owner->kind == OWNER_COMPILER)
        return (struct diagnosis){.trouble = hearing->compiler_is_here ? TROUBLE_COMPILER : TROUBLE_STALE,
                                  .subject = hearing->compiler};

    const char *link = link_behind(hearing->examiner->links, facts->path);
    if (owner->kind == OWNER_UNKNOWN && link)
        return (struct diagnosis){.trouble = TROUBLE_SECOND_SPELLING, .subject = link};
    if (owner->kind == OWNER_UNKNOWN)
        return about_rule(hearing, TROUBLE_STRAY, NULL);
    if (!link)
        link = other_spelling_of(hearing->examiner, owner);
    struct diagnosis diagnosis = about_toolkit(hearing, link ? TROUBLE_SECOND_SPELLING : TROUBLE_TOOLKIT, owner);
    diagnosis.subject = link;
    return diagnosis;
}

static struct diagnosis diagnose_relative(const struct hearing *hearing, const char *path)
{
    const char *repository = repository_of(path, hearing->examiner->names);
    if (!repository)
        return about_rule(hearing, TROUBLE_OWN, NULL);
    bool is_own = repository == hearing->site.repository;
    return about_rule(hearing, is_own ? TROUBLE_OWN_REPOSITORY : TROUBLE_OTHER_REPOSITORY, repository);
}

static struct diagnosis diagnose_rejected(const struct hearing *hearing, const struct facts *facts)
{
    /* Old Bazels make every path absolute before they print it. */
    const struct complaint *complaint = hearing->complaint;
    bool made_absolute = complaint->wording == WORDING_UNDECLARED && complaint->build_file && !complaint->names_action;
    const char *within_bazel = site_within_bazel(&hearing->site, facts->path);
    if (within_bazel && made_absolute)
        return diagnose_relative(hearing, within_bazel);
    if (within_bazel || is_in_tree(hearing->examiner, facts->path))
        return (struct diagnosis){.trouble = TROUBLE_RESOLVED_LINK};

    const char *workspace = hearing->site.workspace;
    if (!workspace || !path_below(facts->path, workspace))
        return diagnose_outsider(hearing, facts);
    bool has_root_of_its_own = facts->owner.root_is_named || facts->owner.kind == OWNER_COMPILER;
    if (has_root_of_its_own && !path_below(workspace, facts->owner.root))
        return diagnose_outsider(hearing, facts);
    return about_rule(hearing, made_absolute ? TROUBLE_OWN : TROUBLE_OWN_BY_ABSOLUTE_PATH, NULL);
}

/* A directory belongs to whoever would own a header in it. */
static struct diagnosis diagnose_directory(const struct hearing *hearing, const char *directory)
{
    g_autofree char *canonical = g_canonicalize_filename(directory, "/");
    g_autofree char *inside = path_join(canonical, "-");
    const struct facts facts = {canonical, owner_of(hearing->examiner->owners, inside)};
    const char *workspace = hearing->site.workspace;
    if (*directory != '/' || (workspace && path_below(canonical, workspace)))
        return about_rule(hearing, TROUBLE_STRAY, NULL);
    return diagnose_outsider(hearing, &facts);
}

static struct diagnosis diagnose_absent(const struct hearing *hearing, enum trouble trouble, const char *path)
{
    const Owners *owners = hearing->examiner->owners;
    struct owner owner = owner_of(owners, path);
    if (!owner.toolkit && trouble == TROUBLE_NOT_FOUND)
        owner = (struct owner){.toolkit = toolkit_including(owners, path)};
    if (site_within_bazel(&hearing->site, path) || g_str_has_prefix(path, "//"))
        owner.root = NULL;
    if (owner.toolkit)
        return about_toolkit(hearing, trouble, &owner);
    return trouble == TROUBLE_NOT_FOUND ? about_rule(hearing, trouble, NULL) : (struct diagnosis){.trouble = trouble};
}

/* A depfile lists every header, so only those from a toolkit or the host count. */
static struct diagnosis diagnose_prerequisite(const struct hearing *hearing, const struct facts *facts)
{
    const Examiner *examiner = hearing->examiner;
    if (!facts || facts->owner.kind == OWNER_UNKNOWN || is_in_tree(examiner, facts->path))
        return (struct diagnosis){.trouble = TROUBLE_NONE};
    if (examiner->from_sandbox && is_in_tree_as_root(examiner, facts->path))
        return (struct diagnosis){.trouble = TROUBLE_NONE};
    return diagnose_outsider(hearing, facts);
}

static struct diagnosis diagnose_path(const struct hearing *hearing, const char *path)
{
    const struct facts *facts = g_hash_table_lookup(hearing->examiner->facts, path);
    switch (hearing->complaint->wording) {
    case WORDING_DEPFILE:
        return diagnose_prerequisite(hearing, facts);
    case WORDING_OUTSIDE_ROOT:
        return diagnose_directory(hearing, path);
    case WORDING_LAYERING:
        return about_rule(hearing, TROUBLE_LAYERING, NULL);
    case WORDING_MISSING_INPUT:
        return diagnose_absent(hearing, TROUBLE_MISSING_INPUT, path);
    case WORDING_NOT_FOUND:
        return diagnose_absent(hearing, TROUBLE_NOT_FOUND, path);
    case WORDING_DANGLING:
        return diagnose_absent(hearing, TROUBLE_DANGLING, path);
    case WORDING_UNDECLARED:
    case WORDING_ABSOLUTE:
        break;
    }
    return facts ? diagnose_rejected(hearing, facts) : diagnose_relative(hearing, path);
}

static const char *sole_compiler(const Examiner *examiner, const struct complaint *complaint)
{
    if (complaint->wording != WORDING_UNDECLARED && complaint->wording != WORDING_ABSOLUTE)
        return NULL;
    const char *directory = NULL;
    EACH (const char, path, complaint->paths) {
        const struct facts *facts = g_hash_table_lookup(examiner->facts, path);
        if (!facts || facts->owner.kind != OWNER_COMPILER)
            return NULL;
        directory = facts->owner.root;
    }
    return directory;
}

GArray *diagnose(Examiner *examiner, const struct complaint *complaint)
{
    const char *compiler = sole_compiler(examiner, complaint);
    struct hearing hearing = {examiner, complaint, site_of(complaint, examiner->names), compiler,
                              compiler && is_directory(compiler)};
    if (!hearing.site.workspace)
        hearing.site.workspace = examiner->workspace;
    GArray *diagnoses = g_array_sized_new(FALSE, FALSE, sizeof(struct diagnosis), complaint->paths->len);
    EACH (const char, path, complaint->paths) {
        const struct diagnosis diagnosis = diagnose_path(&hearing, path);
        g_array_append_val(diagnoses, diagnosis);
    }
    return diagnoses;
}
