#include "resolve/resolve.h"
#include "toolchain/packing.h"
#include "toolchain/script.h"

static bool add_link_file(const struct packing *packing, const char *source, struct error *err);

static bool add_script_inputs(const struct packing *packing, const struct entry *script, struct error *err)
{
    g_autofree char *text = entry_size(script) < 4 * KIB ? entry_peek(packing->plan, script) : NULL;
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
    g_autofree char *path = packing_tree_path(packing, source);
    if (plan_find(packing->plan, path))
        return true;
    if (!packing_add_file(packing, path, source, "read by the linker", err))
        return false;

    /* What is linked against must also be there to run against. */
    const struct entry *entry = plan_find(packing->plan, path);
    const char *soname = entry->binary ? entry->binary->soname : NULL;
    if (soname && is_compiler_library(soname))
        return resolve_add_system_library(packing->plan, soname, source, "the host compiler's run-time library", err);
    return add_script_inputs(packing, entry, err);
}

bool packing_add_libraries(const struct packing *packing, struct error *err)
{
    EACH (const char, name, packing->rules.link_files) {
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
    return !plugin || !root_has_file(packing->plan->root, plugin) || add_link_file(packing, plugin, err);
}
