#include "pipeline/build.h"

#include "archive/pack.h"
#include "base/text.h"
#include "config.h"
#include "emit/stanza.h"
#include "options.h"
#include "output.h"
#include "pipeline/report.h"

/* Any other name is a directory's. */
static bool check_output(const char *output, struct error *err)
{
    if (!output || is_directory(output) || g_str_has_suffix(output, ".tar.zst"))
        return true;
    if (!text_matches(output, "(?i)\\A-\\z|\\.(?:tar|t[gx]z|tzst|gz|xz|bz2|zstd?|zip)\\z"))
        return true;
    return fail(err, output, "-o %s: the archive is always a file whose name ends in .tar.zst", output)
        || hint(err, "give such a name, or a directory; `gpuroot export` makes other forms");
}

static bool check_combination(const struct call *call, struct error *err)
{
    if (!check_output(option_text(call, "output"), err))
        return false;
    const char *const *needs = LIST("why", "dry-run", "link", "dir");
    for (; *needs; needs += 2)
        if (option_flag(call, needs[0]) && !option_flag(call, needs[1]))
            return fail(err, NULL, "--%s needs --%s", needs[0], needs[1]);
    if (option_flag(call, "save") && option_flag(call, "dry-run"))
        return fail(err, NULL, "--save writes a file, and --dry-run writes nothing");
    if (option_flag(call, "save") && text_matches(option_text(call, "save"), "\\.tar\\.zst(?:\\.report\\.json)?\\z"))
        return fail(err, option_text(call, "save"), "--save %s would write over an archive or its report",
                    option_text(call, "save"))
            || hint(err, "-o names the archive; --save names a file of options, such as gpuroot.json");
    if (option_flag(call, "tools") && option_flag(call, "no-host"))
        return fail(err, NULL, "--tools needs the host's glibc, which --no-host leaves out");
    const struct platform *target = platform_named(option_text(call, "target"));
    if (target && target != platform_here() && option_flag(call, "no-host"))
        return fail(err, NULL, "--target needs its cross compiler, which --no-host leaves out");
    return !option_flag(call, "no-smoke") || !option_flag(call, "require-gpu")
        || fail(err, NULL, "--require-gpu needs the smoke test, which --no-smoke skips");
}

static Plan *make_plan(const struct call *call, const Origin *origin, struct error *err)
{
    g_autoptr(GPtrArray) installs = strings_new();
    EACH_STRING (name, LIST("cuda", "rocm", "nccl", "cudnn", "nvshmem", "rccl"))
        EACH_STRING (directory, strings_vector(option_list(call, name)))
            strings_addf(installs, "%s=%s", name, directory);
    strings_add_all(installs, strings_vector(option_list(call, "add")));
    const struct request request = {
        .origin = origin,
        .target = platform_named(option_text(call, "target")),
        .installs = installs,
        .recipes = option_list(call, "recipe"),
        .only = option_list(call, "only"),
        .without = option_list(call, "without"),
        .only_arch = option_list(call, "only-arch"),
        .tools = option_list(call, "tools"),
        .host_cxx = option_text(call, "host-cxx"),
        .no_host = option_flag(call, "no-host"),
        .link_only = option_flag(call, "link-only"),
    };
    return build_plan(&request, err);
}

/* Shows the plan's warnings from number `*shown` on. The report and the JSON have them all. */
static void show_warnings(const struct call *call, const Plan *plan, guint *shown)
{
    guint most = option_flag(call, "verbose") ? G_MAXUINT : *shown + 20;
    for (; *shown < plan->warnings->texts->len && *shown < most; ++*shown)
        warn("%s", (const char *)plan->warnings->texts->pdata[*shown]);
    if (*shown < plan->warnings->texts->len)
        warn("and %u more; -v shows them all", plan->warnings->texts->len - *shown);
    *shown = plan->warnings->texts->len;
    result_set(call, "warnings", json_of_strings(plan->warnings->texts));
}

/* `wanted` is a path in the tree, as the sandbox spells it or not, or in the install. */
static bool is_about(const struct entry *entry, const char *wanted, const char *absolute, const char *real)
{
    return path_below(entry->path, wanted) || (entry->source && path_below(entry->source, absolute))
        || (real && entry->real && path_below(entry->real, real));
}

static bool explain(const struct call *call, const Plan *plan, const char *given, struct error *err)
{
    g_autofree char *rooted = g_canonicalize_filename(given, "/");
    g_autofree char *absolute = path_absolute(given);
    g_autofree char *real = path_real(given);
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    json_t *files = json_array();
    result_set(call, "files", files);
    EACH (const struct entry, entry, entries) {
        if (plan_find(plan, rooted + 1) ? !same(entry->path, rooted + 1) : !is_about(entry, rooted + 1, absolute, real))
            continue;
        json_array_append_new(files, report_origin(entry));
        say("%s", entry->path);
        say("  owner:  %s", entry_owner(entry));
        if (entry->source)
            say("  source: %s", entry->source);
        if (!same(entry->source, entry->real))
            say("  really: %s", entry->real);
        say("  rule:   %s", entry->reason);
    }
    return json_array_size(files)
        || fail(err, given, "%s is not in the plan: no rule takes it, or one leaves it out", given)
        || hint(err, "`build --dry-run -v` lists every file");
}

static void show_plan(const struct call *call, const Plan *plan)
{
    json_t *files = json_array();
    result_set(call, "files", files);
    EACH (const struct component, component, plan->components) {
        g_autoptr(GPtrArray) entries = plan_entries(plan, component);
        g_autoptr(GHashTable) counted = g_hash_table_new(identity_hash, identity_equal);
        uint64_t size = 0;
        EACH (struct entry, entry, entries) {
            size += entry->text || g_hash_table_add(counted, &entry->identity) ? entry_size(entry) : 0;
            if (option_flag(call, "json"))
                json_array_append_new(files, report_origin(entry));
            if (option_flag(call, "verbose"))
                say("%s  <-  %s", entry->path, entry->source ? entry->source : entry->reason);
        }
        g_autofree char *title = component_title(component);
        const struct install *install = component->installs->len ? component->installs->pdata[0] : NULL;
        say("%-16s %6u files %9s%s%s", title, entries->len, format_size(size).text, install ? "  from " : "",
            install ? install->directory : "");
    }
}

static void show_omitted(const struct call *call, const Plan *plan)
{
    json_t *omitted = json_array();
    result_set(call, "left_out", omitted);
    g_autoptr(GPtrArray) paths = string_set_sorted(plan->omitted);
    EACH (const char, path, paths) {
        const char *rule = g_hash_table_lookup(plan->omitted, path);
        json_array_append_new(omitted, json_pack("{s:o, s:o}", "source", json_text(path), "rule", json_text(rule)));
        if (option_flag(call, "verbose"))
            say("left out %s  (%s)", path, rule);
    }
}

static bool save(const struct call *call, const Plan *plan, const Manifest *manifest, struct error *err)
{
    json_auto_t *result = drift_result_of(plan, manifest);
    return !option_flag(call, "save") || config_save(call, option_text(call, "save"), result, err);
}

static bool dry_run(struct call *call, Plan *plan, const struct trust *trust, const struct earlier *earlier,
                    struct error *err)
{
    if (option_flag(call, "why"))
        return explain(call, plan, option_text(call, "why"), err);
    show_omitted(call, plan);
    show_plan(call, plan);
    if (!trust->expect && !earlier->result)
        return true;
    g_autoptr(Manifest) manifest = build_manifest(plan, option_flag(call, "rehash"), &call->work, err);
    if (!manifest)
        return false;
    result_set(call, "id", json_string(digest_hex(&manifest->id).text));
    return trust_check(trust, manifest, "the install", err) && drift_check(earlier, plan, manifest, err);
}

static void show_needs(const struct call *call, const Manifest *manifest)
{
    const char *glibc = json_get_text(manifest->document, "glibc");
    const char *glibcxx = json_get_text(manifest->document, "glibcxx");
    const char *compilers = json_get_text(manifest->document, "compilers_glibc");
    json_object_update_new(call->result, json_pack("{s:s?, s:s?}", "glibcxx", glibcxx, "compilers_glibc", compilers));
    if (glibc && glibcxx)
        say("glibc: programs built with it need %s or later, and the tree's libstdc++ or one with GLIBCXX_%s", glibc,
            glibcxx);
    else if (glibc)
        say("glibc: programs built with it need %s or later", glibc);
    if (compilers)
        say("glibc: outside the sandbox, its compilers need %s or later", compilers);
}

static void show_built(const struct call *call, const struct build_options *options, const struct built *built)
{
    const Manifest *manifest = built->manifest;
    const char *glibc = json_get_text(manifest->document, "glibc");
    g_autofree char *title = manifest_title(manifest);
    g_autofree char *integrity = digest_integrity(&built->packed.sha256);
    g_autofree char *url = bazel_url(option_text(call, "url"), built->archive);
    g_autofree char *stanza = bazel_stanza(url, &built->packed.sha256, manifest_is_closed(manifest));
    json_object_update_new(call->result,
                           json_pack("{s:s, s:o, s:s, s:s, s:I, s:s?, s:s, s:i, s:i}", "id",
                                     digest_hex(&manifest->id).text, "archive", json_text(built->archive), "sha256",
                                     digest_hex(&built->packed.sha256).text, "integrity", integrity, "size",
                                     (json_int_t)built->packed.size, "glibc", glibc, "stanza", stanza, "frames",
                                     (int)built->packed.frames->len, "frames_reused", (int)built->packed.reused));
    if (options->directory)
        result_set(call, "directory", json_text(options->directory));
    if (options->hard_links)
        json_object_update_new(call->result,
                               json_pack("{s:I, s:I}", "linked", (json_int_t)built->placed.linked, "copied",
                                         (json_int_t)built->placed.copied));

    say("%s", title);
    if (built->smoke)
        say_smoke(call, built->smoke);
    else
        say("smoke: NOT run (--no-smoke)");
    show_needs(call, manifest);
    if (options->hard_links)
        say("tree:  %s, with %" PRIu64 " files linked and %" PRIu64 " copied", options->directory, built->placed.linked,
            built->placed.copied);
    else if (options->directory)
        say("tree:  %s", options->directory);
    say("id:    %s", digest_hex(&manifest->id).text);
    g_autofree char *here = g_get_current_dir();
    const char *relative = path_below(built->archive, here);
    say("file:  %s (%s%s)", relative ? relative : built->archive, format_size(built->packed.size).text,
        built->unchanged ? ", already up to date" : "");
    say_verbatim("\n# For MODULE.bazel:\n");
    say_verbatim(stanza);
}

static bool build(struct call *call, const struct earlier *earlier, struct error *err)
{
    uint64_t level = DEFAULT_LEVEL;
    const struct smoke_options smoke = options_smoke(call);
    const struct trust trust = options_trust(call);
    if (!check_combination(call, err) || !option_number(call, "level", 1, MAX_LEVEL, &level, err)
        || !trust_validate(&trust, err))
        return false;
    g_autoptr(Origin) origin = origin_open(option_text(call, "root"), option_list(call, "package"), &call->work, err);
    g_autoptr(Plan) plan = origin ? make_plan(call, origin, err) : NULL;
    if (!plan || !build_check_targets(plan, smoke.targets, err))
        return false;
    guint shown = 0;
    EACH (const char, text, plan->notes)
        note("%s", text);
    show_warnings(call, plan, &shown);
    result_set(call, "notes", json_of_strings(plan->notes));
    result_set(call, "components", report_components(plan));
    if (option_flag(call, "dry-run")) {
        bool holds = dry_run(call, plan, &trust, earlier, err);
        show_warnings(call, plan, &shown);
        return holds;
    }

    json_auto_t *given = config_options(call, NULL);
    const struct build_options options = {
        .output = option_flag(call, "output") ? option_text(call, "output") : ".",
        .directory = option_text(call, "dir"),
        .hard_links = same(option_text(call, "link"), "hard"),
        .rehash = option_flag(call, "rehash"),
        .level = (int)level,
        .trust = trust,
        .earlier = *earlier,
        .given = given,
        .smoke = option_flag(call, "no-smoke") ? NULL : &smoke,
    };
    AUTO_BUILT struct built built = {0};
    bool done = build_archive(plan, &options, &call->work, &built, err) && save(call, plan, built.manifest, err);
    show_warnings(call, plan, &shown);
    result_set(call, "smoke", built.smoke ? json_incref(built.smoke) : json_null());
    if (done)
        show_built(call, &options, &built);
    else if (built.smoke)
        say_smoke(call, built.smoke);
    return done;
}

static bool run(struct call *call, struct error *err)
{
    const char *path = option_text(call, "config");
    json_auto_t *config = path ? config_load(call, path, err) : NULL;
    if (path && !config)
        return false;
    return build(call, &(struct earlier){config, path, option_flag(call, "save")}, err);
}

const struct subcommand command_build = {
    .name = "build",
    .arguments = "[OPTION]...",
    .summary = "pack an install, smoke-test it, and print the ID and Bazel stanza",
    .description = "Packs the installs and the host compiler into NAME-VERSION-ID.tar.zst in the current directory, or "
                   "where -o says: another directory, or a name that ends in .tar.zst. With no install named, it looks "
                   "in the environment, on PATH and in the usual places.",
    .options = "root package target "
               "cuda rocm nccl cudnn nvshmem rccl add recipe host-cxx no-host tools only without only-arch arch url "
               "link-only output dir link "
               "save config "
               "expect dry-run why no-smoke require-gpu sandbox level rehash",
    .examples = "gpuroot build --cuda /usr/local/cuda\n"
                "gpuroot build --rocm /opt/rocm --arch gfx90a\n"
                "gpuroot build --only nvcc,cudart,nccl --url https://example.com/toolchains",
    .run = run,
};
