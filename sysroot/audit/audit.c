#include "audit/audit.h"

#include "audit/log.h"
#include "base/bounds.h"
#include "base/depfile.h"
#include "base/files.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/text.h"

struct auditor {
    const Manifest *manifest;
    const char *root;
    const GPtrArray *vendors;
    GPtrArray *links;      /* usual spellings of toolkit roots on this machine that are symlinks */
    GHashTable *spellings; /* top directories in the input, such as /opt/rocm and /opt/rocm-5.7.1 */
    GHashTable *reported;
    GRegex *toolkit_path, *host_path;
    json_t *findings;
};

/* "LINK -> TARGET" for the first symlink on the way to `path`, or NULL. /lib and its kin are links everywhere. */
static char *first_link_in(const char *path)
{
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        g_autofree char *start = g_strndup(path, (size_t)(end - path));
        g_autofree char *real = g_file_test(start, G_FILE_TEST_IS_SYMLINK) ? path_real(start) : NULL;
        if (real && !is_system_directory(platform_here(), real))
            return g_strdup_printf("%s -> %s", start, real);
    }
    return NULL;
}

/* A link beside one of the path's own directories that leads to it: /opt/rocm for /opt/rocm-5.7.1. */
static char *link_leading_to(struct auditor *auditor, const char *path)
{
    for (const char *end = path; (end = strchr(end + 1, '/'));) {
        g_autofree char *parent = g_strndup(path, (size_t)(end - path));
        if (!g_hash_table_add(auditor->reported, g_strconcat("listed ", parent, NULL))
            || path_below(parent, "/usr/include") || path_below(parent, "/usr/lib") || strstr(parent, "/include"))
            continue;
        g_autoptr(GPtrArray) neighbours = path_glob(parent, "*");
        EACH (const char, neighbour, neighbours)
            if (g_file_test(neighbour, G_FILE_TEST_IS_SYMLINK) && is_directory(neighbour))
                strings_add(auditor->links, neighbour);
    }
    EACH (const char, link, auditor->links) {
        g_autofree char *real = path_real(link);
        if (real && path_below(path, real) && !is_system_directory(platform_here(), real) && !path_below(link, real))
            return g_strdup_printf("%s -> %s", link, real);
    }
    return NULL;
}

/* A log from another machine: its links cannot be seen, but both spellings of one root can. */
static char *other_spelling_of(const struct auditor *auditor, const char *path)
{
    g_autofree char *versioned = text_find(path, "^(/.*?/(?:cuda|rocm)-\\d[\\d.]*)/");
    g_autofree char *plain = text_find(versioned, "^(.*)-[\\d.]+$");
    return plain && g_hash_table_contains(auditor->spellings, plain)
        ? g_strdup_printf("%s -> %s (both are in the input; no such link on this machine)", plain, versioned)
        : NULL;
}

/* The component that has a header at this place: one of the sysroot's toolkits, or else any vendor's. */
static const char *owner_of(const struct auditor *auditor, const char *place)
{
    for (guint i = 0; auditor->manifest && i < auditor->manifest->installed->len; i++) {
        const struct description *component = auditor->manifest->installed->pdata[i];
        g_autofree char *path = path_join(component->directory, place);
        const struct file *file = manifest_find(auditor->manifest, path);
        if (file && same(file->component, component->name) && (component->toolkit || component->inside))
            return component->name;
    }
    EACH (const struct vendor, vendor, auditor->vendors)
        if (patterns_match(vendor->places, place))
            return vendor->name;
    return NULL;
}

static const char *toolkit_of(const struct auditor *auditor, const char *path)
{
    /* Whatever they are called, as cuda_wrappers is, clang's own headers belong to what that clang came with. */
    g_autofree char *llvm = text_find(path, "^(.*)/lib/clang/[\\d.]+/include/");
    if (llvm)
        return g_str_has_suffix(llvm, "/lib/llvm") || strcasestr(llvm, "rocm") ? "rocm" : NULL;

    const char *include = strstr(path, "/include/");
    bool may_be_a_toolkits = include && !strstr(path, "/c++/");
    const char *name = may_be_a_toolkits ? owner_of(auditor, include + 1) : NULL;
    if (name)
        return name;
    if (!g_regex_match(auditor->toolkit_path, path, 0, NULL))
        return NULL;
    return strcasestr(path, "rocm") ? "rocm" : "cuda";
}

static bool is_in_sysroot(const struct auditor *auditor, const char *path, bool from_sandbox)
{
    if (!auditor->manifest)
        return false;
    const char *rest = auditor->root ? path_below(path, auditor->root) : NULL;
    if (!rest && from_sandbox)
        rest = path + 1;
    return rest && manifest_find(auditor->manifest, rest);
}

static void report(const struct auditor *auditor, const struct inclusion *inclusion, const char *cause, char *detail,
                   char *fix)
{
    json_array_append_new(auditor->findings,
                          json_pack("{s:o, s:s, s:o, s:o, s:o, s:o}", "path", json_text(inclusion->path), "cause",
                                    cause, "detail", json_text(detail), "fix", json_text(fix), "rule",
                                    json_text(inclusion->rule), "source", json_text(inclusion->source)));
    g_free(detail);
    g_free(fix);
}

#define FOR_XLA "; for XLA, JAX or TensorFlow, add the lines of `gpuroot env --format xla` to .bazelrc"

static char *sysroot_advice(const struct auditor *auditor, const char *toolkit)
{
    if (!auditor->manifest)
        return g_strdup_printf(
            "pack the install with `gpuroot build --%s DIR`, and compile with its gpu_library and toolchain" FOR_XLA,
            same(toolkit, "rccl") ? "rocm" : toolkit);
    if (!manifest_component(auditor->manifest, toolkit))
        return g_strdup_printf("the sysroot has no %s: build it again with --%s DIR", toolkit, toolkit);
    return g_strdup("remove the -I, -isystem or `includes` that names the install, and depend on the sysroot's target "
                    "for the library (such as @gpuroot//:cudart or :hip)" FOR_XLA);
}

static void report_project_header(const struct auditor *auditor, const struct inclusion *inclusion, const char *path)
{
    const char *rule = inclusion->rule ? inclusion->rule : "the rule";
    g_autofree char *repository = text_find(path, "^(?:bazel-out/[^/]+/\\w+/)?external/([^/]+)/");
    if (*path == '/')
        report(auditor, inclusion, "project-header",
               g_strdup("a header of no toolkit or compiler, reached by an absolute path"),
               g_strdup_printf(
                   "no sysroot fixes this: remove the absolute -I, declare the header in a cc_library, and add "
                   "that to the deps of %s",
                   rule));
    else if (repository)
        report(auditor, inclusion, "project-header",
               g_strdup_printf("a header of @%s that the rule does not declare", repository),
               g_strdup_printf("no sysroot fixes this: add the target of @%s that has it in `hdrs` to the deps of %s",
                               repository, rule));
    else
        report(
            auditor, inclusion, "project-header", g_strdup("the project's own header, which the rule does not declare"),
            g_strdup_printf("no sysroot fixes this: add the library that has it in `hdrs` to the deps of %s, or add it "
                            "to that rule's own `hdrs` or `srcs`",
                            rule));
}

/* A depfile lists every header, so only those from a toolkit or the host count. A log lists the rejected ones. */
static void classify(struct auditor *auditor, const struct inclusion *inclusion, bool rejected, bool from_sandbox)
{
    const char *spelled = inclusion->path;
    g_autofree char *path = *spelled == '/' ? g_canonicalize_filename(spelled, "/") : g_strdup(spelled);
    bool absolute = *path == '/';
    if ((!rejected && (!absolute || is_in_sysroot(auditor, path, from_sandbox)))
        || !g_hash_table_add(auditor->reported, g_strconcat(inclusion->rule ? inclusion->rule : "", " ", path, NULL)))
        return;

    const char *toolkit = absolute ? toolkit_of(auditor, path) : NULL;
    bool from_bazel = strstr(path, "/external/")
        && (strstr(path, "/_bazel_") || strstr(path, "/execroot/") || is_in_sysroot(auditor, path, false));
    bool host = absolute && !toolkit && g_regex_match(auditor->host_path, path, 0, NULL);
    g_autofree char *link = absolute && !host && (toolkit || rejected) ? first_link_in(path) : NULL;
    if (!link && absolute && !host && (toolkit || rejected) && !from_bazel)
        link = link_leading_to(auditor, path);
    if (!link && toolkit)
        link = other_spelling_of(auditor, path);

    g_autofree char *advice = toolkit ? sysroot_advice(auditor, toolkit) : NULL;
    if (rejected && absolute && (from_bazel || is_in_sysroot(auditor, path, false)))
        report(auditor, inclusion, "symlink",
               g_strdup("the compiler resolved a symlink of Bazel's sandbox into an absolute path"),
               g_strdup("pass -no-canonical-prefixes, and to gcc also -fno-canonical-system-headers, as the sysroot's "
                        "toolchain does"));
    else if (link)
        report(auditor, inclusion, "symlink", g_strdup_printf("a second spelling through the symlink %s", link),
               g_strdup_printf("Bazel compares paths as text, so use one spelling in place of %s: %s", link,
                               advice ? advice
                                      : "declare the resolved path, or pack the directory with `gpuroot build --add`"));
    else if (toolkit)
        report(auditor, inclusion, "toolkit-header",
               g_strdup_printf("a header of %s from outside the sysroot", toolkit), g_steal_pointer(&advice));
    else if (host)
        report(
            auditor, inclusion, "host-header",
            g_strdup("a header of the machine's own compiler or system is leaking in"),
            g_strdup(
                "compile with the sysroot's toolchain, register_toolchains(\"@gpuroot//:all\"), from an archive built "
                "without --no-host; pack any other system library with --add NAME=DIR"));
    else if (rejected)
        report_project_header(auditor, inclusion, path);
}

/* Under `gpuroot run` the tree is the root, and a depfile says /cuda/include where this machine has no such thing. */
static bool is_from_sandbox(const struct auditor *auditor, const GPtrArray *inclusions)
{
    EACH (const struct inclusion, inclusion, inclusions) {
        g_autofree char *path = g_canonicalize_filename(inclusion->path, "/");
        if (*inclusion->path == '/' && !path_below(path, "/usr") && is_in_sysroot(auditor, path, true)
            && !is_file(path))
            return true;
    }
    return false;
}

static bool read_input(const char *file, GPtrArray *inclusions, bool *rejected, struct error *err)
{
    g_autofree char *text = text_read(same(file, "-") ? "/dev/stdin" : file, MAX_LOG_BYTES, err);
    if (!text)
        return false;
    if ((*rejected = log_read_inclusions(text, inclusions) > 0))
        return inclusions->len
            || fail(err, file, "%s has Bazel's complaint, but not the quoted paths that follow it", file)
            || hint(err, "paste the lines after the complaint too");
    if (!depfile_is_one(text))
        return log_is_bazels(text) || fail(err, file, "%s is neither a depfile nor a Bazel log", file)
            || hint(err, "pass a .d file that the compiler wrote with -MD, or Bazel's output");
    g_autoptr(GPtrArray) paths = depfile_prerequisites(text);
    EACH (const char, path, paths)
        inclusions_add(inclusions, path, NULL, NULL);
    return true;
}

static bool audit_file(struct auditor *auditor, const char *file, struct error *err)
{
    g_autoptr(GPtrArray) inclusions = inclusions_new();
    bool rejected;
    if (!read_input(file, inclusions, &rejected, err))
        return false;
    EACH (const struct inclusion, inclusion, inclusions) {
        char *root = text_find(inclusion->path, "^(/.*?/(?:cuda|rocm))/");
        if (root)
            g_hash_table_add(auditor->spellings, root);
    }
    bool from_sandbox = !rejected && is_from_sandbox(auditor, inclusions);
    EACH (const struct inclusion, inclusion, inclusions)
        classify(auditor, inclusion, rejected, from_sandbox);
    return true;
}

json_t *audit(const GPtrArray *files, const Manifest *manifest, const char *root, const struct survey *survey,
              struct error *err)
{
    g_autoptr(GPtrArray) links = strings_of(strings_vector(survey->links));
    g_autoptr(GHashTable) spellings = string_set_new();
    g_autoptr(GHashTable) reported = string_set_new();
    g_autoptr(GRegex) toolkit_path = g_regex_new("^/(?:opt|usr|nix/store)/(?:[^/]+/)*?[^/]*(?:cuda|rocm|hpc_sdk)[^/]*/"
                                                 "|/(?:cuda|rocm)(?:-[\\d.]+)?/(?:targets|include|llvm|lib|bin|hip)/",
                                                 G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) host_path = g_regex_new("^/usr/(?:local/)?(?:include|lib)|/lib(?:64)?/(?:gcc|clang)/|/include/"
                                              "c\\+\\+/|/sysroot/usr/include/|^/nix/store/[^/]*(?:glibc|gcc)",
                                              G_REGEX_RAW, 0, NULL);
    json_auto_t *findings = json_array();
    struct auditor auditor = {manifest, root,         survey->vendors, links,   spellings,
                              reported, toolkit_path, host_path,       findings};
    EACH (const char, file, files)
        if (!audit_file(&auditor, file, err))
            return NULL;
    return json_incref(findings);
}
