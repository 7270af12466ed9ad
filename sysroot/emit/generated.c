#include "emit/generated.h"

#include "base/text.h"
#include "emit/bazel.h"
#include "emit/needed.h"
#include "emit/wrappers.h"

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

/* As words of CMake's language. */
static void add_pkg_config_directories(const Plan *plan, const struct component *component, GPtrArray *words)
{
    g_autoptr(GPtrArray) places = strings_new();
    EACH (const char, directory, component->recipe->library_directories)
        g_ptr_array_add(places, path_join(directory, "pkgconfig"));
    strings_add(places, "share/pkgconfig");
    g_autoptr(GPtrArray) directories = plan_directories(plan, component, places);
    EACH (const char, directory, directories)
        if (!strstr(directory, "]=]"))
            strings_addf(words, "[=[%s]=]", directory);
}

static void add_cmake_toolchain(Plan *plan)
{
    g_autoptr(GPtrArray) directories = strings_new();
    g_autoptr(GPtrArray) pkg_config = strings_new();
    EACH (const struct component, component, plan->components) {
        if (!component->recipe)
            continue;
        strings_add_once(directories, component->directory);
        add_pkg_config_directories(plan, component, pkg_config);
    }
    g_autofree char *pkg_config_words = strings_join(pkg_config, " ");
    g_autofree char *names = strings_join(directories, " ");
    g_autofree char *libc = libc_link_directory(plan);
    g_autofree char *cmake =
        text_template("toolchain.cmake",
                      LIST("cross_cpu", plan_is_cross(plan) ? plan->target->cpu : "", "directories", names,
                           "pkg_config_directories", pkg_config_words, "libc_directory", libc, "cuda_directory",
                           toolkit_directory(plan, "cuda"), "hip_directory", toolkit_directory(plan, "hip")));
    plan_add_generated(plan, CMAKE_TOOLCHAIN, cmake, false);
}

static void add_stub_directories(const Plan *plan, const struct component *component, GPtrArray *directories)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, component);
    EACH (const struct entry, entry, entries) {
        g_autofree char *directory = entry->stands_for && !entry->alias ? path_parent(entry->path) : NULL;
        if (directory)
            strings_add_once(directories, directory);
    }
    EACH (const struct library, library, component->recipe->libraries) {
        const struct entry *stub = library->stub ? plan_find_in(plan, component, library->stub) : NULL;
        g_autofree char *directory = stub ? path_parent(stub->path) : NULL;
        if (directory)
            strings_add_once(directories, directory);
    }
}

/* `env` may have to keep a directory off LD_LIBRARY_PATH if it holds a library that is not a GPU vendor's own. */
static void add_directories_of_others(const Plan *plan, const struct component *component, GPtrArray *directories)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, component);
    EACH (const struct entry, entry, entries) {
        if (entry->alias || !entry_is_on_library_path(entry) || !strstr(path_name(entry->path), ".so")
            || entry_is_a_vendors(entry))
            continue;
        g_autofree char *directory = path_parent(entry->path);
        strings_add_once(directories, directory);
    }
}

static void add_host_wrappers(Plan *plan, bool has_needed_interfaces)
{
    g_autoptr(GPtrArray) search = plan_library_path(plan);
    g_autoptr(GPtrArray) run = strings_new();
    EACH (const struct component, component, plan->components) {
        if (!component->recipe)
            continue;
        add_stub_directories(plan, component, search);
        add_directories_of_others(plan, component, run);
    }
    if (has_needed_interfaces)
        strings_add(search, NEEDED_DIRECTORY);
    if (!plan_is_cross(plan))
        strings_add(run, SYSTEM_LIBRARY_DIRECTORY);
    emit_host_wrappers(plan, &(struct link_paths){search, run});
}

static void add_lone_libraries(Plan *plan)
{
    g_autoptr(GPtrArray) entries = plan_entries(plan, NULL);
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    EACH (struct entry, entry, entries)
        if (entry->component->recipe && entry->binary && !entry->binary->program)
            g_ptr_array_add(libraries, entry);
    g_autoptr(GPtrArray) loaded = plan_system_libraries(plan, libraries);
    EACH (const char, library, loaded) {
        g_autofree char *path = g_build_filename(LONE_LIBRARY_DIRECTORY, path_name(library), path_name(library), NULL);
        plan_add_name(plan, plan_find(plan, library), path, "for a machine that lacks it");
    }
}

bool emit_generated(Plan *plan, struct error *err)
{
    plan_add_component(plan, GENERATED_OWNER, NULL);
    bool has_needed_interfaces = emit_needed_interfaces(plan);
    if (plan->host)
        add_host_wrappers(plan, has_needed_interfaces);
    EACH (struct component, component, plan->components)
        if (component->recipe && !emit_recipes_wrappers(plan, component, err))
            return false;
    add_cmake_toolchain(plan);
    add_lone_libraries(plan);
    return emit_bazel(plan, err);
}
