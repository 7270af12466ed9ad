#include "emit/generated.h"

#include "base/text.h"
#include "emit/bazel.h"
#include "toolchain/script.h"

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
    add_rooted(arguments, "--sysroot=", host->sysroot);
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

static void add_tools(Plan *plan, const GPtrArray *library_path)
{
    g_autoptr(GPtrArray) linking = strings_new();
    add_rooted(linking, "-L", HELPER_DIRECTORY);
    EACH (const char, directory, library_path)
        add_rooted(linking, "-rpath-link ", directory);
    g_autofree char *for_linker = strings_join(linking, " ");

    const char *template = text_embedded("host-tool.sh");
    EACH (const char, tool, plan->host->tools) {
        const char *name = path_name(tool);
        add_wrapper(plan, WRAPPER_DIRECTORY, name, template, tool, same(name, "ld") ? for_linker : "");
        if (same(name, "ld") || same(name, "as"))
            add_wrapper(plan, HELPER_DIRECTORY, name, template, tool, same(name, "ld") ? for_linker : "");
    }
    EACH (const char, helper, plan->host->helpers)
        add_wrapper(plan, HELPER_DIRECTORY, path_name(helper), template, helper, "");
}

/* The linker looks in HELPER_DIRECTORY first, and finds two kinds of stand-in there. */
static void add_link_overrides(Plan *plan)
{
    /* ld puts a script's absolute paths under the sysroot only if the script really lies there. In Bazel's sandbox
     * it is a symlink to somewhere else, and the machine's libc would be linked. */
    EACH (const char, script, plan->host->scripts) {
        g_autofree char *text = entry_peek(plan, plan_find(plan, script));
        g_autoptr(GString) rooted = g_string_new(NULL);
        g_ptr_array_unref(script_inputs(text ? text : "", rooted));
        g_autofree char *path = path_join(HELPER_DIRECTORY, path_name(script));
        plan_add_generated(plan, path, rooted->str, false);
    }

    /* Where an install brought a later libstdc++ than the compiler's, its libraries need that one's symbols. */
    g_autoptr(GPtrArray) entries = plan_entries(plan, plan_component(plan, "host"));
    EACH (const struct entry, entry, entries) {
        const char *soname = entry->binary ? entry->binary->soname : NULL;
        g_autofree char *path = soname ? path_join(SYSTEM_LIBRARY_DIRECTORY, soname) : NULL;
        const struct entry *loaded = path ? plan_find(plan, path) : NULL;
        g_autofree char *override = path_join(HELPER_DIRECTORY, path_name(entry->path));
        if (loaded && loaded->binary && loaded->binary->symbol_versions > entry->binary->symbol_versions)
            plan_add_name(plan, loaded, override, "the later release, to link against");
    }
}

void emit_host_wrappers(Plan *plan, const GPtrArray *library_path)
{
    add_drivers(plan);
    add_tools(plan, library_path);
    add_link_overrides(plan);
}

/* Where libc.so is, and with it the libraries that CMake looks for by name. */
static char *libc_link_directory(const Plan *plan)
{
    EACH_STRING (script, plan->host ? strings_vector(plan->host->scripts) : NULL)
        if (same(path_name(script), "libc.so"))
            return path_parent(script);
    return g_strdup("usr/lib");
}

static const char *toolkit_directory(const Plan *plan, const char *language)
{
    EACH (const struct component, component, plan->components)
        if (component->recipe && component->recipe->toolkit && same(component->recipe->toolkit->language, language))
            return component->directory;
    return "absent";
}

static bool add_recipes_wrapper(Plan *plan, const struct component *component, const struct wrapper *wrapper,
                                struct error *err)
{
    const struct entry *program = plan_find_in(plan, component, wrapper->program);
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
    plan_add_generated(plan, path, text, true);
    plan_find(plan, path)->reason = plan_reason(plan, "written by recipe %s", component->name);
    return true;
}

static void add_cmake_toolchain(Plan *plan)
{
    g_autoptr(GPtrArray) directories = strings_new();
    EACH (const struct component, component, plan->components)
        if (component->recipe)
            strings_add_once(directories, component->directory);
    g_autofree char *names = strings_join(directories, " ");
    g_autofree char *libc = libc_link_directory(plan);
    g_autofree char *cmake =
        text_template("toolchain.cmake",
                      LIST("directories", names, "libc_directory", libc, "cuda_directory",
                           toolkit_directory(plan, "cuda"), "hip_directory", toolkit_directory(plan, "hip")));
    plan_add_generated(plan, CMAKE_TOOLCHAIN, cmake, false);
}

bool emit_generated(Plan *plan, struct error *err)
{
    plan_add_component(plan, GENERATED_OWNER, NULL);
    g_autoptr(GPtrArray) library_path = plan_library_path(plan);
    if (plan->host)
        emit_host_wrappers(plan, library_path);
    EACH (const struct component, component, plan->components) {
        if (!component->recipe)
            continue;
        EACH (const struct wrapper, wrapper, component->recipe->wrappers)
            if (!add_recipes_wrapper(plan, component, wrapper, err))
                return false;
    }
    add_cmake_toolchain(plan);
    return emit_bazel(plan, err);
}
