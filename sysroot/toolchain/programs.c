#include "toolchain/packing.h"

static bool add_drivers(const struct packing *packing, struct error *err)
{
    const Compiler *compiler = packing->compiler;
    struct toolchain *host = packing->host;
    g_autofree char *bin = path_parent(compiler->driver);
    g_autofree char *home = compiler->clang ? packing_tree_path(packing, bin) : g_strdup("usr/bin");
    host->cc = path_join(home, compiler->clang ? "clang" : "gcc");
    host->cxx = path_join(home, compiler->clang ? "clang++" : "g++");

    /* gcc has two drivers, named alike; clang has one, whose name selects the language. */
    g_autoptr(GString) name = g_string_new(path_name(compiler->driver));
    if (!compiler->clang && !g_string_replace(name, "g++", "gcc", 1) && !g_string_replace(name, "c++", "gcc", 1))
        return fail(err, compiler->command, "%s is the C compiler %s, which does not link C++ programs",
                    compiler->command, compiler->driver)
            || hint(err, "pass g++ with --host-cxx");
    g_autofree char *cc = path_join(bin, name->str);
    return packing_add_file(packing, host->cxx, compiler->driver, "the host compiler", err)
        && packing_add_file(packing, host->cc, cc, "the host compiler", err);
}

enum role { TOOL, HELPER };

static bool add_program(const struct packing *packing, const char *name, enum role role, enum presence presence,
                        struct error *err)
{
    const char *command = packing->compiler->command;
    g_autofree char *source = compiler_find_program(packing->compiler, name);
    g_autoptr(Binary) binary = source ? root_binary(packing->plan->root, source) : NULL;
    if (!binary && presence == OPTIONAL)
        return true;
    if (!source)
        return fail(err, command, "%s cannot find %s", command, name)
            || hint(err, "install binutils and the whole compiler, or pass another with --host-cxx");
    if (!binary)
        return fail(err, source, "the host compiler's %s is the script %s, which cannot run from the tree", name,
                    source)
            || hint(err, "pass a compiler that uses the real program with --host-cxx");

    g_autofree char *path = role == TOOL ? path_join("usr/bin", name) : packing_tree_path(packing, source);
    strings_add(role == TOOL ? packing->host->tools : packing->host->helpers, path);
    return packing_add_file(packing, path, source, "run by the host compiler or beside it", err);
}

static bool add_each(const struct packing *packing, const GPtrArray *names, enum role role, enum presence presence,
                     struct error *err)
{
    EACH (const char, name, names)
        if (!add_program(packing, name, role, presence, err))
            return false;
    return true;
}

bool packing_add_programs(const struct packing *packing, struct error *err)
{
    const struct host_rules *rules = &packing->rules;
    if (!add_drivers(packing, err) || !add_each(packing, rules->tools, TOOL, REQUIRED, err)
        || !add_each(packing, rules->optional_tools, TOOL, OPTIONAL, err))
        return false;
    if (packing->compiler->clang)
        return true;
    return add_each(packing, rules->helpers, HELPER, REQUIRED, err)
        && add_each(packing, rules->optional_helpers, HELPER, OPTIONAL, err);
}
