/* The host toolchain. Whatever prefix the compiler was installed under becomes usr/, so that the tree does not say
 * where it was, and the compiler finds its files from its own directory as it did before. */
#include "base/machine.h"
#include "base/text.h"
#include "resolve/steps.h"
#include "root/install.h"
#include "root/walk.h"
#include "toolchain/compiler.h"
#include "toolchain/script.h"

struct packing {
    Plan *plan;
    struct component *component;
    struct toolchain *host;
    const Compiler *compiler;
    const json_t *recipe;
    GPtrArray *moves; /* a directory on this machine, then its place in the tree, ... */
};

static char *tree_path(const struct packing *packing, const char *source)
{
    g_autofree char *absolute = path_absolute(source);
    g_autofree char *parent = path_parent(absolute);
    g_autofree char *real_parent = path_real(parent);
    g_autofree char *resolved = path_join(real_parent ? real_parent : parent, path_name(absolute));
    for (guint i = 0; i < packing->moves->len; i += 2) {
        EACH_STRING (spelling, LIST(absolute, resolved)) {
            const char *rest = path_below(spelling, packing->moves->pdata[i]);
            if (rest)
                return path_join(packing->moves->pdata[i + 1], rest);
        }
    }
    return g_strdup(absolute + 1);
}

static void add_prefix(struct packing *packing, const char *inside, const char *way_up)
{
    g_autofree char *above = path_join(inside, way_up);
    g_autofree char *lexical = g_canonicalize_filename(above, "/");
    g_autofree char *prefix = path_real(lexical);
    if (!prefix)
        return;
    install_add_root(packing->component, prefix);
    if (!same(prefix, "/") && !same(prefix, "/usr") && !path_below(prefix, "/usr/lib"))
        strings_add_all(packing->moves, LIST(prefix, "usr"));
}

static void plan_moves(struct packing *packing)
{
    const Compiler *compiler = packing->compiler;
    add_prefix(packing, compiler->driver, "../..");
    if (compiler->gcc_directory)
        add_prefix(packing, compiler->gcc_directory, "../../../..");
    install_add_root(packing->component, "/usr");

    /* A sysroot's glibc is for linking, and stays apart from the one that starts programs. */
    g_autofree char *sysroot = compiler->sysroot ? path_real(compiler->sysroot) : NULL;
    g_autofree char *inside = sysroot ? tree_path(packing, sysroot) : NULL;
    packing->host->sysroot = g_strdup(!sysroot ? "" : (same(inside, sysroot + 1) ? "usr/sysroot" : inside));
    if (sysroot) {
        g_ptr_array_insert(packing->moves, 0, g_strdup(packing->host->sysroot));
        g_ptr_array_insert(packing->moves, 0, g_strdup(sysroot));
    }
}

static bool add_file(const struct packing *packing, const char *path, const char *source, const char *reason,
                     struct error *err)
{
    return plan_find(packing->plan, path)
        || plan_add_source(packing->plan, packing->component, path, source, reason, err);
}

static bool add_drivers(const struct packing *packing, struct error *err)
{
    const Compiler *compiler = packing->compiler;
    struct toolchain *host = packing->host;
    g_autofree char *bin = path_parent(compiler->driver);
    g_autofree char *home = compiler->clang ? tree_path(packing, bin) : g_strdup("usr/bin");
    host->cc = path_join(home, compiler->clang ? "clang" : "gcc");
    host->cxx = path_join(home, compiler->clang ? "clang++" : "g++");

    /* gcc has two drivers, named alike; clang has one, whose name selects the language. */
    g_autoptr(GString) name = g_string_new(path_name(compiler->driver));
    if (!compiler->clang && !g_string_replace(name, "g++", "gcc", 1) && !g_string_replace(name, "c++", "gcc", 1))
        return fail(err, compiler->command, "%s is the C compiler %s, which does not link C++ programs",
                    compiler->command, compiler->driver)
            || hint(err, "pass g++ with --host-cxx");
    g_autofree char *cc = path_join(bin, name->str);
    return add_file(packing, host->cxx, compiler->driver, "the host compiler", err)
        && add_file(packing, host->cc, cc, "the host compiler", err);
}

/* The programs listed under `key`; those under `optional_key` may be absent. */
static bool add_programs(const struct packing *packing, const char *key, const char *optional_key, bool tools,
                         struct error *err)
{
    g_autoptr(GPtrArray) names = recipe_patterns(packing->recipe, key);
    guint required = names->len;
    g_ptr_array_extend_and_steal(names, recipe_patterns(packing->recipe, optional_key));
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *source = compiler_find_program(packing->compiler, name);
        if (!source && i < required)
            return fail(err, packing->compiler->command, "%s cannot find %s", packing->compiler->command, name)
                || hint(err, "install binutils and the whole compiler, or pass another with --host-cxx");
        g_autoptr(Binary) binary = source ? binary_read(source) : NULL;
        if (!binary && i < required)
            return fail(err, source, "the host compiler's %s is the script %s, which cannot run from the tree", name,
                        source)
                || hint(err, "pass a compiler that uses the real program with --host-cxx");
        if (!binary)
            continue;
        g_autofree char *path = tools ? path_join("usr/bin", name) : tree_path(packing, source);
        strings_add(tools ? packing->host->tools : packing->host->helpers, path);
        if (!add_file(packing, path, source, "run by the host compiler or beside it", err))
            return false;
    }
    return true;
}

static bool add_link_file(const struct packing *packing, const char *source, struct error *err);

static bool add_script_inputs(const struct packing *packing, const struct entry *script, struct error *err)
{
    g_autofree char *text = entry_size(script) < 4 * KIB ? entry_peek(script) : NULL;
    g_autoptr(GPtrArray) inputs = script_inputs(text ? text : "", NULL);
    EACH (const char, input, inputs) {
        const char *sysroot = packing->compiler->sysroot;
        g_autofree char *source = *input == '/' ? g_strconcat(sysroot ? sysroot : "", input, NULL)
                                                : compiler_find_file(packing->compiler, input);
        if (*input == '/')
            strings_add_once(packing->host->scripts, script->path);
        if (source && !add_link_file(packing, source, err))
            return false;
    }
    return true;
}

static bool add_link_file(const struct packing *packing, const char *source, struct error *err)
{
    g_autofree char *path = tree_path(packing, source);
    if (plan_find(packing->plan, path))
        return true;
    if (!add_file(packing, path, source, "read by the linker", err))
        return false;

    /* What is linked against must also be there to run against. */
    const struct entry *entry = plan_find(packing->plan, path);
    g_autoptr(GPtrArray) runtime = recipe_patterns(packing->recipe, "runtime");
    const char *soname = entry->binary ? entry->binary->soname : NULL;
    if (soname && patterns_match(runtime, soname))
        return closure_add_system_library(packing->plan, soname, source, "the host compiler's run-time library", err);
    return add_script_inputs(packing, entry, err);
}

static bool add_link_files(const struct packing *packing, struct error *err)
{
    g_autoptr(GPtrArray) names = recipe_patterns(packing->recipe, "link_files");
    EACH (const char, name, names) {
        g_autofree char *source = compiler_find_file(packing->compiler, name);
        if (source && !add_link_file(packing, source, err))
            return false;
    }
    g_autofree char *specs = compiler_find_file(packing->compiler, "specs");
    if (specs)
        plan_warn(packing->plan, "left out %s: the packed compiler uses its built-in specs", specs);

    /* The plug-in lies with the helpers, which is not always a directory for libraries. */
    g_autofree char *helper = packing->compiler->clang ? NULL : compiler_find_program(packing->compiler, "cc1plus");
    g_autofree char *directory = helper ? path_parent(helper) : NULL;
    g_autofree char *plugin = helper ? path_join(directory, "liblto_plugin.so") : NULL;
    return !plugin || !is_file(plugin) || add_link_file(packing, plugin, err);
}

struct headers {
    const struct packing *packing;
    const char *to;
    const GPtrArray *names; /* NULL for all */
    uint32_t count;
};

static bool header_wanted(void *data, const char *relative, bool directory)
{
    const GPtrArray *names = ((struct headers *)data)->names;
    return !*relative || !names || (directory ? patterns_reach : patterns_match)(names, relative);
}

static bool header_visit(void *data, const char *relative, struct entry *entry, struct error *err)
{
    struct headers *headers = data;
    g_autofree char *path = path_join(headers->to, relative);
    entry->path = path;
    entry->component = headers->packing->component;
    entry->reason = "on the host compiler's include path";
    headers->count++;
    return plan_find(headers->packing->plan, path) || plan_add(headers->packing->plan, entry, err);
}

static bool add_headers(const struct packing *packing, struct error *err)
{
    g_autoptr(GPtrArray) names = recipe_patterns(packing->recipe, "headers");
    EACH (const char, directory, packing->compiler->include_directories) {
        bool extra = strings_contain(packing->compiler->extra_includes, directory);
        g_autofree char *real = path_real(directory);
        g_autofree char *to = extra ? g_strdup_printf("usr/include/extra-%u", packing->host->extra_includes->len + 1)
                                    : tree_path(packing, directory);
        bool own = extra ? !is_system_directory(real) : text_matches(to, "/(?:gcc|clang)/|/c\\+\\+(?:/|$)");
        struct headers headers = {packing, to, own ? NULL : names, 0};
        if (!walk_run(&(struct walk){packing->plan, header_wanted, header_visit, &headers}, directory, err))
            return false;
        if (headers.count)
            strings_add(packing->host->include_directories, to);
        if (headers.count && extra)
            strings_add(packing->host->extra_includes, to);
    }
    return true;
}

/* The shell, and the glibc that starts every program in the sandbox. */
static bool add_runtime(const struct packing *packing, struct error *err)
{
    g_autofree char *libc = machine_find_library(MACHINE_LIBRARY_DIRECTORIES, "libc.so.6");
    if (!libc)
        return fail(err, NULL, "this machine has no glibc in the usual directories")
            || hint(err, "pack with --no-host, or on a distribution that has one");
    g_autofree char *directory = path_parent(libc);
    packing->host->libc_directory = g_strdup(directory + 1);
    g_autoptr(GPtrArray) names = recipe_patterns(packing->recipe, "glibc");
    strings_add(names, path_name(MACHINE_LOADER));
    EACH (const char, name, names) {
        g_autofree char *source = path_join(directory, name);
        if (is_file(source) && !add_file(packing, source + 1, source, "glibc", err))
            return false;
    }
    return add_file(packing, &MACHINE_LOADER[1], MACHINE_LOADER, "the loader", err)
        && add_file(packing, "bin/sh", "/bin/sh", "the shell", err);
}

/* The toolkit's own header has the last word on which compilers it accepts. */
static bool check_accepted(const Plan *plan, const struct component *toolkit, const Compiler *compiler,
                           struct error *err)
{
    const char *place = toolkit->recipe ? toolkit->recipe->host_check : NULL;
    const struct entry *header = place ? plan_find_in(plan, toolkit, place) : NULL;
    if (!header || !header->source)
        return true;
    AUTO_OUTCOME struct outcome outcome = {0};
    if (!compiler_run(compiler, LIST("-E", "-dM", "-D__CUDACC__", "-D__NVCC__", "-x", "c++", header->source), &outcome,
                      err))
        return false;
    g_autofree char *why = text_find(outcome.output, "error: (?:#error )?(?:-- )?(unsupported.*?)(?: The nvcc flag|$)");
    g_autofree char *title = component_title(toolkit);
    return !why
        || fail(err, header->source, "%s rejects the host compiler %s %s (%s): %s", title,
                compiler->clang ? "clang" : "gcc", compiler->version, compiler->command, why)
        || hint(err, "pass a compiler that it supports with --host-cxx");
}

static struct toolchain *toolchain_new(const Compiler *compiler)
{
    const struct toolchain host = {
        .clang = compiler->clang,
        /* Another clang, ROCm's, finds the C++ library by the triple in gcc's directory. */
        .triple = compiler->gcc_directory ? text_find(compiler->gcc_directory, "([\\w.-]+)/[^/]+$")
                                          : g_strdup(compiler->triple),
        .glibc = g_strdup(compiler->glibc),
        .include_directories = strings_new(),
        .extra_includes = strings_new(),
        .tools = strings_new(),
        .helpers = strings_new(),
        .scripts = strings_new(),
    };
    return g_memdup2(&host, sizeof host);
}

bool host_add(Plan *plan, const char *cxx, struct error *err)
{
    g_autoptr(Compiler) compiler = compiler_probe(cxx, err);
    if (!compiler)
        return false;
    if (!g_str_has_prefix(compiler->triple, MACHINE_CPU "-"))
        return fail(err, compiler->command, "%s compiles for %s, not for this machine", compiler->command,
                    compiler->triple);
    EACH (const struct component, component, plan->components)
        if (!check_accepted(plan, component, compiler, err))
            return false;

    json_auto_t *recipe = recipe_document("host");
    g_autoptr(GPtrArray) moves = strings_new();
    g_autoptr(GPtrArray) licenses = recipe_patterns(recipe, "licenses");
    plan->host = toolchain_new(compiler);
    struct packing packing = {plan, plan_add_component(plan, "host", NULL), plan->host, compiler, recipe, moves};
    g_free(packing.component->version);
    packing.component->version = g_strdup(compiler->version);
    plan_moves(&packing);
    if (compiler->resource_directory)
        plan->host->resource_directory = tree_path(&packing, compiler->resource_directory);

    return add_runtime(&packing, err) && add_drivers(&packing, err)
        && add_programs(&packing, "tools", "optional_tools", true, err)
        && (compiler->clang || add_programs(&packing, "helpers", "optional_helpers", false, err))
        && add_link_files(&packing, err) && add_headers(&packing, err)
        && licenses_add(plan, packing.component, licenses, NULL, err);
}
