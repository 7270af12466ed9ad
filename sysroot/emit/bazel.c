#include "emit/bazel.h"

#include "base/text.h"
#include "emit/stanza.h"

struct repository {
    Plan *plan;
    GString *build;
    GPtrArray *entries;  /* those that a label can name, sorted */
    GHashTable *targets; /* names of the libraries that have files */
    GHashTable *shared;  /* paths of the shared libraries that are linked in for others' sake */
    json_t *languages;
    GHashTable *owners;  /* target name -> what it is for */
    const char *subject; /* what the targets being written are for */
    struct error *err;   /* the first name that was taken twice */
};

/* Without control characters, a JSON string or list is also Starlark's. */
static char *starlark(json_t *value)
{
    json_auto_t *owned = value;
    return json_dumps(owned, JSON_ENCODE_ANY | JSON_INDENT(4) | JSON_SORT_KEYS);
}

static void claim_name(const struct repository *repository, const char *name)
{
    const char *owner = g_hash_table_lookup(repository->owners, name);
    if (owner && !repository->err->message)
        (void)(fail(repository->err, NULL, "%s and %s would both be the Bazel target :%s", owner, repository->subject,
                    name)
               || hint(repository->err, "give one of them another name, or leave it out"));
    g_hash_table_insert(repository->owners, g_strdup(name), (char *)repository->subject);
}

static void begin_rule(const struct repository *repository, const char *kind, const char *name, const char *suffix)
{
    g_autofree char *whole = g_strconcat(name, suffix, NULL);
    claim_name(repository, whole);
    g_autofree char *quoted = starlark(json_string(whole));
    g_string_append_printf(repository->build, "\n%s(\n    name = %s,\n", kind, quoted);
}

static void add_list(const struct repository *repository, const char *attribute, const GPtrArray *values)
{
    if (values->len == 0)
        return;
    g_string_append_printf(repository->build, "    %s = [\n", attribute);
    EACH (const char, value, values) {
        g_autofree char *quoted = starlark(json_string(value));
        g_string_append_printf(repository->build, "        %s,\n", quoted);
    }
    g_string_append(repository->build, "    ],\n");
}

static void add_filegroup(const struct repository *repository, const char *name, const char *suffix,
                          const GPtrArray *files)
{
    begin_rule(repository, "filegroup", name, suffix);
    add_list(repository, "srcs", files);
    g_string_append(repository->build, ")\n");
}

static bool can_be_label(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c == ':' || *c == '\\' || g_ascii_iscntrl(*c))
            return false;
    return true;
}

static GPtrArray *list_nameable(Plan *plan)
{
    g_autoptr(GPtrArray) all = plan_entries(plan, NULL);
    GPtrArray *entries = g_ptr_array_new();
    g_autoptr(GPtrArray) refused = strings_new();
    EACH (struct entry, entry, all) {
        if (can_be_label(entry->path))
            g_ptr_array_add(entries, entry);
        else
            strings_add(refused, entry->path);
    }
    g_autofree char *summary = strings_summary(refused, 8);
    if (refused->len)
        plan_warn(plan,
                  "packed, but in no Bazel target, since a label cannot hold \":\", \"\\\" or a control character: %s",
                  summary);
    return entries;
}

/* Adds what the files in `paths` load, directly or not. */
static void add_loaded(const Plan *plan, GPtrArray *paths)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (char, path, paths)
        g_hash_table_add(present, path);
    EACH (const char, path, paths) {
        const struct entry *entry = plan_find(plan, path);
        EACH_STRING (need, entry && entry->needs ? strings_vector(entry->needs) : NULL)
            if (g_hash_table_add(present, (char *)need))
                strings_add(paths, need);
    }
}

static bool is_below_any(const char *path, const GPtrArray *directories)
{
    EACH (const char, directory, directories)
        if (path_below(path, directory))
            return true;
    return false;
}

/* Compiling needs no libraries to link, linking needs no headers, and ar needs neither. */
static void add_host(const struct repository *repository)
{
    const struct toolchain *host = repository->plan->host;
    g_autoptr(GPtrArray) tools = strings_new();
    g_autoptr(GPtrArray) compiling = strings_new();
    g_autoptr(GPtrArray) linking = strings_new();
    EACH (const struct entry, entry, repository->entries) {
        const char *path = entry->path;
        bool generated = same(entry->component->name, GENERATED_OWNER);
        bool wrapper = generated && (path_below(path, WRAPPER_DIRECTORY) || path_below(path, HELPER_DIRECTORY));
        if (!wrapper
            && (!same(entry->component->name, HOST_OWNER) || path_below(path, "licenses") || same(path, "bin/sh")))
            continue;
        bool starts_programs =
            path_below(path, host->libc_directory) || same(path, repository->plan->platform->loader + 1);
        bool program = strings_contain(host->tools, path) || same(path, host->cc) || same(path, host->cxx);
        if (same(path_name(path), "crtbegin.o")) /* by which clang recognises the gcc whose headers it uses */
            strings_add(compiling, path);
        if (is_below_any(path, host->include_directories) || g_str_has_prefix(path_name(path), "cc1"))
            strings_add(compiling, path);
        else
            strings_add((wrapper && entry->text) || starts_programs || program ? tools : linking, path);
    }
    GPtrArray *groups[] = {tools, compiling, linking};
    const char *names[] = {"host_tool_files", "host_compiler_files", "host_linker_files"};
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        add_loaded(repository->plan, groups[i]);
        if (groups[i] != tools)
            strings_add(groups[i], ":host_tool_files");
        add_filegroup(repository, names[i], "", groups[i]);
    }
    claim_name(repository, "host_files");
    claim_name(repository, "cc_toolchain");
    g_string_append(repository->build,
                    "\nfilegroup(\n    name = \"host_files\",\n"
                    "    srcs = [\":host_compiler_files\", \":host_linker_files\"],\n)\n"
                    "\nhost_toolchain(name = \"cc_toolchain\")\n");
}

static GPtrArray *entries_of(const struct repository *repository, const struct library *library)
{
    GPtrArray *entries = g_ptr_array_new();
    EACH (struct entry, entry, repository->entries)
        if (entry->library == library)
            g_ptr_array_add(entries, entry);
    return entries;
}

/* A shared library is linked under its SONAME, or the program would find the machine's copy at run time. */
static GPtrArray *files_to_link(const struct component *component, const struct library *library,
                                const GPtrArray *entries)
{
    GPtrArray *paths = strings_new();
    g_autoptr(GPtrArray) names = strings_new();
    EACH (const struct entry, entry, entries) {
        const char *name = path_name(entry->path);
        g_autofree char *directory = path_parent(entry_place(entry));
        bool shared = entry->binary && !entry->binary->program
            && (entry->binary->soname ? same(entry->binary->soname, name) : g_str_has_suffix(name, ".so"));
        if (!entry->alias && strings_contain(component->recipe->library_directories, directory)
            && patterns_match(library->link, name) && (shared || g_str_has_suffix(name, ".a"))
            && strings_add_once(names, name))
            strings_add(paths, entry->path);
    }
    /* Of a prefix with many libraries, `:mpi` means libmpi. */
    g_autofree char *namesake = g_strdup_printf("lib%s.so", library->name);
    for (guint i = 0; !component->recipe->built_in && strings_contain(library->link, "lib*.so*") && i < names->len;
         i++) {
        if (g_str_has_prefix(names->pdata[i], namesake)) {
            g_ptr_array_remove_range(paths, i + 1, paths->len - i - 1);
            g_ptr_array_remove_range(paths, 0, i);
            break;
        }
    }
    return paths;
}

/* One target for each shared library, so that a program links it once however many others load it. */
static void depend_on_shared(const struct repository *repository, const GPtrArray *linked, GPtrArray *deps)
{
    g_autoptr(GPtrArray) paths = strings_new();
    strings_add_all(paths, strings_vector(linked));
    const char *runtime = SYSTEM_LIBRARY_DIRECTORY "/libstdc++.so.6";
    if (linked->len && repository->plan->host && plan_find(repository->plan, runtime))
        strings_add(paths, runtime);
    add_loaded(repository->plan, paths);
    EACH (const char, path, paths) {
        if (!can_be_label(path))
            continue;
        g_autofree char *label = g_strconcat(":link/", path, NULL);
        g_hash_table_add(repository->shared, g_strdup(path));
        strings_add_once(deps, label);
    }
}

static void add_library(const struct repository *repository, const struct component *component,
                        const struct library *library)
{
    const Recipe *recipe = component->recipe;
    g_autoptr(GPtrArray) entries = entries_of(repository, library);
    g_autoptr(GPtrArray) includes = plan_directories(repository->plan, component, recipe->include_directories);
    const struct component *toolkit = plan_toolkit_of(repository->plan, component);
    g_autoptr(GPtrArray) toolkits_includes =
        toolkit ? plan_directories(repository->plan, toolkit, toolkit->recipe->include_directories) : strings_new();
    g_autoptr(GPtrArray) headers = strings_new();
    g_autoptr(GPtrArray) data = strings_new();
    g_autoptr(GPtrArray) stubs = strings_new();
    EACH (const struct entry, entry, entries) {
        /* Without Bazel's sandbox the compiler may come upon the name in the toolkit's directory first. */
        if (is_below_any(entry->path, includes) || (entry->alias && is_below_any(entry->path, toolkits_includes)))
            strings_add(headers, entry->path);
        else if (patterns_match(recipe->arch_data, entry_place(entry)))
            strings_add(data, entry->path);
        else if (same(entry_place(entry), library->stub))
            strings_add(stubs, entry->path);
    }
    g_autoptr(GPtrArray) linked = files_to_link(component, library, entries);
    g_autoptr(GPtrArray) deps = strings_new();
    depend_on_shared(repository, linked, deps);
    EACH (const char, name, library->needs)
        if (g_hash_table_contains(repository->targets, name))
            strings_addf(deps, ":%s", name);

    add_filegroup(repository, library->name, "_headers", headers);
    begin_rule(repository, "prebuilt_library", library->name, "");
    g_string_append_printf(repository->build, "    hdrs = [\":%s_headers\"],\n", library->name);
    add_list(repository, "includes", includes);
    add_list(repository, "defines", component->defines);
    add_list(repository, "stubs", stubs);
    add_list(repository, "data", data);
    add_list(repository, "deps", deps);
    g_string_append(repository->build, ")\n");
}

static void add_compiler(const struct repository *repository, const struct component *component,
                         const struct library *library)
{
    const struct toolkit *toolkit = component->recipe->toolkit;
    if (!toolkit)
        return;
    const char *runtime = toolkit->runtime, *language = toolkit->language;
    g_autofree char *program = path_join(WRAPPER_DIRECTORY, toolkit->compiler);
    if (!g_hash_table_contains(repository->targets, runtime) || !plan_find(repository->plan, program))
        return;

    g_autoptr(GPtrArray) files = strings_new();
    g_autoptr(GPtrArray) for_linking = strings_new();
    EACH (const struct entry, entry, repository->entries) {
        if (entry->library == library && !entry->alias)
            strings_add(files, entry->path);
        else if (entry->component == component && patterns_match(toolkit->device_libraries, entry_place(entry)))
            strings_add(for_linking, entry->path);
    }
    add_loaded(repository->plan, files);
    strings_addf(files, ":%s_headers", runtime);
    if (repository->plan->host) {
        strings_add(files, ":host_compiler_files");
        strings_add(for_linking, ":host_linker_files");
    }

    g_autofree char *quoted_program = starlark(json_string(program));
    g_autofree char *quoted_language = starlark(json_string(language));
    begin_rule(repository, "gpu_compiler", library->name, "");
    g_string_append_printf(repository->build, "    language = %s,\n    program = %s,\n", quoted_language,
                           quoted_program);
    add_list(repository, "archs", toolkit->default_targets);
    add_list(repository, "files", files);
    add_list(repository, "device_link_files", for_linking);
    g_string_append(repository->build, ")\n");
    json_object_set_new(repository->languages, language,
                        json_pack("{s:s, s:s}", "compiler", library->name, "runtime", runtime));
}

static void add_component(struct repository *repository, const struct component *component)
{
    g_autoptr(GPtrArray) files = strings_new();
    g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
    EACH (const struct entry, entry, repository->entries) {
        if (entry->component != component)
            continue;
        strings_add(files, entry->path);
        g_hash_table_add(present, (void *)entry->library);
    }
    repository->subject = plan_reason(repository->plan, "the component %s", component->name);
    add_filegroup(repository, component->name, "_files", files);

    EACH (const struct library, library, component->libraries) {
        if (!g_hash_table_contains(present, library))
            continue;
        repository->subject = plan_reason(repository->plan, "the library %s of %s", library->name, component->name);
        if (library->compiler)
            add_compiler(repository, component, library);
        else
            add_library(repository, component, library);
    }
}

static void add_shared_libraries(const struct repository *repository)
{
    g_autoptr(GPtrArray) paths = string_set_sorted(repository->shared);
    EACH (const char, path, paths) {
        g_autoptr(GPtrArray) one = strings_new();
        strings_add(one, path);
        begin_rule(repository, "prebuilt_library", "link/", path);
        add_list(repository, "libraries", one);
        g_string_append(repository->build, "    visibility = [\"//visibility:private\"],\n)\n");
    }
}

static void add_rules(Plan *plan, json_t *languages)
{
    const struct toolchain *host = plan->host;
    g_autofree char *facts = starlark(json_pack(
        "{s:s, s:s, s:o, s:O}", "cpu", plan->platform->cpu, "compiler", !host ? "" : (host->clang ? "clang" : "gcc"),
        "includes", host ? json_of_strings(host->include_directories) : json_array(), "languages", languages));
    g_autofree char *tree =
        g_strdup_printf("\"\"\"What the rules need to know about this tree.\"\"\"\n\nTREE = %s\n", facts);
    g_autofree char *module = bazel_module(NULL);
    plan_add_generated(plan, "gpuroot/bazel/tree.bzl", tree, false);
    plan_add_generated(plan, "gpuroot/bazel/BUILD.bazel", "", false);
    plan_add_generated(plan, "MODULE.bazel", module, false);
    plan_add_generated(plan, "WORKSPACE", "", false);

    /* A template, then its place. */
    const char *const *copies =
        LIST("defs.bzl", "defs.bzl", "api.bzl", "gpuroot/bazel/api.bzl", "rules.bzl", "gpuroot/bazel/rules.bzl",
             "toolchain.bzl", "gpuroot/bazel/toolchain.bzl", "builtin.bzl", "gpuroot/bazel/builtin/cc.bzl",
             "rules_cc.bzl", "gpuroot/bazel/rules_cc/cc.bzl", "api.BUILD.in", "gpuroot/bazel/builtin/BUILD.bazel",
             "api.BUILD.in", "gpuroot/bazel/rules_cc/BUILD.bazel");
    for (; *copies; copies += 2)
        plan_add_generated(plan, copies[1], text_embedded(copies[0]), false);
    EACH_STRING (package, host ? LIST("builtin", "rules_cc") : NULL) {
        EACH_STRING (tool, LIST("cc", "ar", "ld", "nm", "objcopy", "objdump", "strip")) {
            g_autofree char *wrapper = path_join(WRAPPER_DIRECTORY, tool);
            g_autofree char *path = g_strdup_printf("gpuroot/bazel/%s/bin/%s", package, tool);
            GBytes *bytes = plan_find(plan, wrapper)->text;
            g_autoptr(GString) text = g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
            g_string_replace(text, "\n", "\nexport GPUROOT_DECLARED_ONLY=1\n", 1);
            plan_add_generated(plan, path, text->str, true);
        }
    }
}

bool emit_bazel(Plan *plan, struct error *err)
{
    g_autoptr(GString) build = g_string_new(text_embedded("root.BUILD.in"));
    g_autoptr(GPtrArray) entries = list_nameable(plan);
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = string_set_new();
    g_autoptr(GHashTable) owners = string_set_new();
    json_auto_t *languages = json_object();
    struct repository repository = {plan, build, entries, targets, shared, languages, owners, "Bazel itself", err};
    EACH (const struct entry, entry, entries)
        if (entry->library)
            g_hash_table_add(targets, (char *)entry->library->name);
    EACH_STRING (name, LIST("all", "all-targets", "BUILD", "WORKSPACE"))
        claim_name(&repository, name);

    EACH (const struct component, component, plan->components)
        if (component->recipe)
            add_component(&repository, component);
    add_shared_libraries(&repository);
    repository.subject = "the host toolchain";
    if (plan->host)
        add_host(&repository);

    plan_add_generated(plan, "BUILD.bazel", build->str, false);
    add_rules(plan, languages);
    return !err->message;
}
