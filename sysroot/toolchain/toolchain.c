#include "toolchain/toolchain.h"

#include "base/text.h"
#include "resolve/resolve.h"
#include "toolchain/accepted.h"
#include "toolchain/packing.h"

/* The shell, and the glibc that starts every program in the sandbox. */
static bool add_runtime(const struct packing *packing, struct error *err)
{
    Root *root = packing->plan->root;
    const struct platform *platform = packing->plan->platform;
    g_autofree char *libc = root_find_library(root, platform->library_directories, "libc.so.6");
    if (!libc)
        return fail(err, NULL, "this machine has no glibc in the usual directories")
            || hint(err, "pack with --no-host, or on a distribution that has one");
    g_autofree char *directory = path_parent(libc);
    packing->host->libc_directory = g_strdup(directory + 1);

    g_autoptr(GPtrArray) names = strings_of(glibc_libraries);
    strings_add(names, path_name(platform->loader));
    EACH (const char, name, names) {
        g_autofree char *source = path_join(directory, name);
        if (root_has_file(root, source) && !packing_add_file(packing, source + 1, source, "glibc", err))
            return false;
    }
    return packing_add_file(packing, platform->loader + 1, platform->loader, "the loader", err)
        && packing_add_file(packing, "bin/sh", "/bin/sh", "the shell", err);
}

static struct toolchain *toolchain_new(const Compiler *compiler)
{
    const struct toolchain host = {
        .clang = compiler->clang,
        .command = g_strdup(compiler->command),
        /* Another clang, ROCm's, finds the C++ library by the triple in gcc's directory. */
        .triple = compiler->clang && compiler->gcc_directory ? text_find(compiler->gcc_directory, "([\\w.-]+)/[^/]+$")
                                                             : g_strdup(compiler->triple),
        .glibc = g_strdup(compiler->glibc),
        .include_directories = strings_new(),
        .extra_includes = strings_new(),
        .tools = strings_new(),
        .more_tools = strings_new(),
        .seldom_linked = strings_new(),
        .helpers = strings_new(),
        .scripts = strings_new(),
    };
    return g_memdup2(&host, sizeof host);
}

static GPtrArray *read_leave(const struct reader *reader, const json_t *document)
{
    GPtrArray *patterns = reader_own(reader, strings_new());
    const json_t *rules = json_object_get(document, "leave");
    for (size_t i = 0; i < json_array_size(rules); i++)
        strings_add_all(patterns, strings_vector(read_patterns(reader, json_array_get(rules, i), "names")));
    return patterns;
}

static struct host_rules read_rules(const struct reader *reader, const json_t *document)
{
    return (struct host_rules){
        .tools = read_patterns(reader, document, "tools"),
        .optional_tools = read_patterns(reader, document, "optional_tools"),
        .gcc_tools = read_patterns(reader, document, "gcc_tools"),
        .clang_tools = read_patterns(reader, document, "clang_tools"),
        .helpers = read_patterns(reader, document, "helpers"),
        .leave = read_leave(reader, document),
        .probes = read_texts(reader, document, "probes"),
        .packages = read_texts(reader, document, "packages"),
        .link_files = read_patterns(reader, document, "link_files"),
        .headers = read_patterns(reader, document, "headers"),
        .licenses = read_patterns(reader, document, "licenses"),
    };
}

static bool check_usable(const Plan *plan, const Compiler *compiler, struct error *err)
{
    g_autofree char *cpu = text_find(compiler->triple, "^([^-]*)");
    if (!same(cpu, plan->target->cpu))
        return fail(err, compiler->command, "%s compiles for %s, not for %s", compiler->command, compiler->triple,
                    plan_is_cross(plan) ? plan->target->name : "this machine")
            || hint(err, "--host-cxx and --target must agree");
    EACH (const struct component, component, plan->components)
        if (!toolkit_accepts(plan, component, compiler, err))
            return false;
    return true;
}

bool toolchain_add(Plan *plan, const struct request *request, struct error *err)
{
    g_autofree char *cross_compiler = plan_is_cross(plan) ? g_strconcat(plan->target->multiarch, "-g++", NULL) : NULL;
    const char *cxx = request->host_cxx ? request->host_cxx : cross_compiler;
    g_autoptr(Compiler) compiler = compiler_probe(plan->root, cxx, err);
    if (!compiler || !check_usable(plan, compiler, err))
        return false;

    plan->host = toolchain_new(compiler);
    struct component *component = plan_add_component(plan, HOST_OWNER, NULL);
    g_free(component->version);
    component->version = g_strdup(compiler->version);

    json_auto_t *document = json_embedded("host.json");
    g_autoptr(GPtrArray) owned = reader_owned_new();
    g_autoptr(GPtrArray) moves = moves_new();
    const struct reader reader = {"host.json", "this is a fault in gpuroot", true, owned, err};
    const struct packing packing = {plan,  component, plan->host, compiler, read_rules(&reader, document),
                                    moves, request};
    strings_add_all(plan->host->seldom_linked, strings_vector(read_patterns(&reader, document, "seldom_linked")));
    packing_choose_moves(&packing);
    if (compiler->resource_directory)
        plan->host->resource_directory = packing_tree_path(&packing, compiler->resource_directory);

    return add_runtime(&packing, err) && packing_add_programs(&packing, err) && packing_add_headers(&packing, err)
        && packing_add_own_directories(&packing, err) && packing_add_shared_files(&packing, err)
        && resolve_add_licenses(plan, component, packing.rules.licenses, NULL, err);
}
