#include "emit/wrappers.h"

#include "base/text.h"
#include "toolchain/script.h"

#define SCRIPT_DIRECTORY HELPER_DIRECTORY "/scripts"
#define GOLD_SCRIPT_DIRECTORY HELPER_DIRECTORY "/gold"

/* What a wrapper's text may name. */
static GPtrArray *wrapper_variables(const Plan *plan, const char *program, const char *arguments)
{
    g_autofree char *word = text_shell_word(program);
    g_autofree char *libc = text_shell_word(plan->host ? plan->host->libc_directory : "");
    GPtrArray *variables = variables_new();
    variables_set(variables, "program", word);
    variables_set(variables, "arguments", arguments);
    variables_set(variables, "loader", plan->platform->loader + 1);
    variables_set(variables, "libc", libc);
    return variables;
}

static void add_wrapper(Plan *plan, const char *directory, const char *name, const char *template, const char *program,
                        const char *arguments)
{
    g_autofree char *path = path_join(directory, name);
    g_autoptr(GPtrArray) variables = wrapper_variables(plan, program, arguments);
    g_autofree char *text = variables_fill(variables, template);
    plan_add_generated(plan, path, text, true);
}

/* Appends `option` joined to a path of the tree, which the script finds under $root. */
static void add_rooted(GPtrArray *arguments, const char *option, const char *path)
{
    g_autofree char *word = text_shell_word(path);
    strings_addf(arguments, "%s\"$root\"%s%s", option, *path ? "/" : "", *path ? word : "");
}

static char *driver_arguments(const struct toolchain *host, bool clang, const char *resource_directory)
{
    g_autoptr(GPtrArray) arguments = strings_new();
    if (*host->sysroot)
        add_rooted(arguments, "--sysroot=", host->sysroot);
    else /* gold refuses an empty one */
        strings_add(arguments, "--sysroot=\"${root:-/}\"");
    add_rooted(arguments, "-B", HELPER_DIRECTORY "/");
    if (clang) {
        strings_addf(arguments, "--target=%s", host->triple);
        add_rooted(arguments, "--gcc-toolchain=", "usr");
    }
    if (resource_directory)
        add_rooted(arguments, "-resource-dir=", resource_directory);
    EACH (const char, directory, host->extra_includes)
        add_rooted(arguments, "-isystem ", directory);
    return strings_join(arguments, " ");
}

static void add_drivers(Plan *plan)
{
    const struct toolchain *host = plan->host;
    const char *template = text_embedded(host->clang ? "host-clang.sh" : "host-tool.sh");
    g_autofree char *arguments = driver_arguments(host, host->clang, host->resource_directory);
    EACH_STRING (name, LIST("cc", path_name(host->cc)))
        add_wrapper(plan, WRAPPER_DIRECTORY, name, template, host->cc, arguments);
    EACH_STRING (name, LIST("c++", path_name(host->cxx)))
        add_wrapper(plan, WRAPPER_DIRECTORY, name, template, host->cxx, arguments);

    g_autofree char *for_clang = driver_arguments(host, true, NULL);
    g_autofree char *flags = text_template("host-flags.sh", LIST("arguments", for_clang));
    plan_add_generated(plan, HELPER_DIRECTORY "/host-flags.sh", flags, false);
}

static bool is_linker(const char *name)
{
    return same(name, "ld") || g_str_has_prefix(name, "ld.");
}

static void add_tool(Plan *plan, const char *tool)
{
    const char *name = path_name(tool);
    const char *template = text_embedded(is_linker(name) ? "host-linker.sh" : "host-tool.sh");
    const char *scripts =
        same(name, "ld.gold") ? "-L\"$root\"/" GOLD_SCRIPT_DIRECTORY : "-L\"$root\"/" SCRIPT_DIRECTORY;
    const char *arguments = is_linker(name) ? scripts : "";
    add_wrapper(plan, WRAPPER_DIRECTORY, name, template, tool, arguments);
    /* The driver starts these itself. */
    if (is_linker(name) || same(name, "as") || same(name, "objcopy"))
        add_wrapper(plan, HELPER_DIRECTORY, name, template, tool, arguments);
}

static void add_tools(Plan *plan)
{
    const struct toolchain *host = plan->host;
    const char *template = text_embedded("host-tool.sh");
    EACH (const char, helper, host->helpers)
        add_wrapper(plan, HELPER_DIRECTORY, path_name(helper), template, helper, "");
    EACH (const char, tool, host->tools)
        add_tool(plan, tool);
    EACH (const char, tool, host->more_tools)
        add_tool(plan, tool);

    /* gcc's own gcc-ar and its kin do no more than this, and would start the programs past the tree's loader. */
    if (host->clang || !host->plugin)
        return;
    g_autoptr(GPtrArray) arguments = strings_new();
    add_rooted(arguments, "--plugin ", host->plugin);
    EACH_STRING (name, LIST("ar", "nm", "ranlib")) {
        g_autofree char *wrapper = g_strconcat("gcc-", name, NULL);
        g_autofree char *tool = path_join("usr/bin", name);
        add_wrapper(plan, WRAPPER_DIRECTORY, wrapper, template, tool, arguments->pdata[0]);
    }
}

/* In a file of its own, which is no input of Bazel's, so that no action's key depends on what else the tree holds. */
static void add_link_flags(Plan *plan, const struct link_paths *paths)
{
    g_autoptr(GPtrArray) search = strings_new();
    EACH (const char, directory, paths->search) {
        add_rooted(search, "-L", directory);
        add_rooted(search, "-rpath-link ", directory);
    }
    g_autoptr(GPtrArray) run = strings_new();
    EACH (const char, directory, paths->run)
        add_rooted(run, "-rpath ", directory);
    g_autofree char *search_flags = strings_join(search, " ");
    g_autofree char *run_flags = strings_join(run, " ");
    g_autofree char *text = text_template("link-flags.sh", LIST("search", search_flags, "run", run_flags));
    plan_add_generated(plan, LINK_FLAGS, text, false);
    g_autofree char *needs = text_template("link-needs.sh", LIST("loader", plan->platform->loader + 1));
    plan_add_generated(plan, LINK_NEEDS, needs, false);
}

/* A linker puts a script's absolute paths under the sysroot only if the script really lies there. In Bazel's sandbox it
 * is a symlink to somewhere else, and the machine's libc would be linked. So the linkers first find scripts that say so
 * outright: with "=", or for gold, which does not know that, by the way up from the script. */
static void add_scripts(Plan *plan, const char *directory, const char *prefix)
{
    EACH (const char, script, plan->host->scripts) {
        g_autofree char *text = entry_peek(plan, plan_find(plan, script));
        g_autofree char *rooted = script_rooted(text ? text : "", prefix);
        g_autofree char *path = path_join(directory, path_name(script));
        plan_add_generated(plan, path, rooted, false);
    }
}

/* Where an install brought a later libstdc++ than the compiler's, its libraries need that one's symbols. */
static void add_later_libraries(Plan *plan)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, plan_component(plan, HOST_OWNER));
    EACH (const struct entry, entry, entries) {
        if (!binary_is_for(entry->binary, plan->platform) || !entry->binary->soname)
            continue;
        g_autofree char *path = path_join(SYSTEM_LIBRARY_DIRECTORY, entry->binary->soname);
        const struct entry *loaded = plan_find(plan, path);
        g_autofree char *override = path_join(HELPER_DIRECTORY, path_name(entry->path));
        if (loaded && loaded->binary && loaded->binary->symbol_versions > entry->binary->symbol_versions)
            plan_add_name(plan, loaded, override, "the later release, to link against");
    }
}

void emit_host_wrappers(Plan *plan, const struct link_paths *paths)
{
    add_drivers(plan);
    add_tools(plan);
    add_link_flags(plan, paths);
    add_later_libraries(plan);
    add_scripts(plan, SCRIPT_DIRECTORY, "=");
    if (plan_find(plan, "usr/bin/ld.gold")) {
        g_autofree char *way_up = path_join("../../..", plan->host->sysroot);
        add_scripts(plan, GOLD_SCRIPT_DIRECTORY, way_up);
    }
}

static bool add_recipes_wrapper(Plan *plan, struct component *component, const struct wrapper *wrapper,
                                struct error *err)
{
    g_autofree char *place = component_place(component, wrapper->program);
    const struct entry *program = plan_find_in(plan, component, place);
    if (!program)
        return true;
    g_autoptr(GPtrArray) variables = wrapper_variables(plan, program->path, "");
    g_autofree char *text = component_fill(component, "wrappers.text", wrapper->text, variables, err);
    if (!text)
        return false;
    g_autofree char *path = path_join(WRAPPER_DIRECTORY, wrapper->name);
    const struct entry *taken = plan_find(plan, path);
    if (taken)
        return fail(err, NULL, "%s would be written twice: by recipe %s, and as it was %s", path, component->name,
                    taken->reason)
            || hint(err, "give the wrapper another name, or leave one of the components out");
    const char *reason = plan_reason(plan, "written by recipe %s", component->name);
    plan_add_text(plan, component, path, text, true, reason)->library = program->library;
    return true;
}

bool emit_recipes_wrappers(Plan *plan, struct component *component, struct error *err)
{
    EACH (const struct wrapper, wrapper, component->recipe->wrappers)
        if (!add_recipes_wrapper(plan, component, wrapper, err))
            return false;
    return true;
}
