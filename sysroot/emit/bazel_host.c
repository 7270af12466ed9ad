/* Each kind of action gets only the host toolchain's files that it reads, since a remote one must be sent them all. */
#include "emit/build_file.h"

enum use {
    STARTING = 1 << 0, /* any of its programs */
    INCLUDING = 1 << 1,
    COMPILING_CXX = 1 << 2,
    COMPILING_C = 1 << 3,
    LINKING = 1 << 4,
    TOOL = 1 << 5, /* for archives, stripping and the like */
    SELDOM = 1 << 6,
    APART = 1 << 7, /* a split export does not fetch it unasked */
};

static uint32_t uses_of_program(const struct toolchain *host, const char *path)
{
    const char *name = path_name(path);
    if (same(path, host->cc))
        return COMPILING_C | LINKING;
    if (same(path, host->cxx))
        return host->clang ? COMPILING_CXX | LINKING : COMPILING_CXX;
    if (same(name, "cc1plus") || same(name, "as"))
        return COMPILING_CXX;
    if (same(name, "cc1"))
        return COMPILING_C;
    if (same(name, "objcopy")) /* for -gsplit-dwarf */
        return COMPILING_CXX | TOOL;
    if (same(name, "ld"))
        return LINKING | TOOL;
    if (same(path, host->plugin))
        return LINKING | TOOL;
    if (is_large_linker(name))
        return APART;
    if (strings_contain(host->tools, path) || same(name, "dwp") || same(name, "gcov"))
        return TOOL;
    return strings_contain(host->more_tools, path) ? SELDOM : 0;
}

static uint32_t uses_of_generated(const struct entry *entry)
{
    if (!path_below(entry->path, WRAPPER_DIRECTORY) && !path_below(entry->path, HELPER_DIRECTORY))
        return 0;
    if (!entry->text)
        return LINKING;
    return same(path_name(entry->path), "host-flags.sh") ? STARTING | INCLUDING : STARTING;
}

static uint32_t uses_of(const Plan *plan, const struct entry *entry)
{
    const struct toolchain *host = plan->host;
    const char *path = entry->path;
    if (same(entry->component->name, GENERATED_OWNER))
        return uses_of_generated(entry);
    if (!same(entry->component->name, HOST_OWNER) || path_below(path, "licenses") || same(path, "bin/sh"))
        return 0;
    if (is_below_any(path, host->include_directories)) {
        bool gccs_own = !host->clang && strstr(path, "/gcc") && !strstr(path, "/c++/");
        return gccs_own ? COMPILING_CXX : INCLUDING;
    }
    if (same(path_name(path), "crtbegin.o")) /* by which clang recognises the gcc whose headers it uses */
        return INCLUDING | LINKING;
    uint32_t as_a_program = uses_of_program(host, path);
    if (as_a_program)
        return as_a_program;
    if (patterns_match(host->seldom_linked, path_name(path)))
        return SELDOM;
    bool starts_programs = path_below(path, host->libc_directory) || same(path, plan->platform->loader + 1);
    return starts_programs && !g_str_has_prefix(path_name(path), "libmvec") ? STARTING : LINKING;
}

static void add_group(const struct build_file *build, const char *name, uint32_t uses, const char *const *groups)
{
    g_autoptr(GPtrArray) files = strings_of(groups);
    EACH (const struct entry, entry, build->entries)
        if (uses_of(build->plan, entry) & uses)
            strings_add(files, entry->path);
    if (uses != LINKING)
        add_loaded(build->plan, files);
    build_add_filegroup(build, name, "", files);
}

/* What the linker's programs load, but not what the libraries that it reads do. */
static void add_linkers_libraries(const struct build_file *build, const char *name)
{
    g_autoptr(GPtrArray) files = strings_new();
    EACH (const struct entry, entry, build->entries) {
        bool runs = entry->binary && (entry->binary->program || same(entry->path, build->plan->host->plugin));
        if (runs && (uses_of(build->plan, entry) & LINKING))
            strings_add(files, entry->path);
    }
    add_loaded(build->plan, files);
    build_add_filegroup(build, name, "", files);
}

void build_add_host(const struct build_file *build)
{
    const char *starting = ":files/host/starting";
    const char *linkers = ":files/host/linkers";
    add_group(build, starting + 1, STARTING, NULL);
    add_group(build, &HOST_HEADERS[1], INCLUDING, NULL);
    add_group(build, &HOST_CXX[1], COMPILING_CXX, LIST(starting, HOST_HEADERS));
    add_linkers_libraries(build, linkers + 1);
    add_group(build, "host_compiler_files", COMPILING_C, LIST(HOST_CXX));
    add_group(build, "host_linker_files", LINKING, LIST(starting, linkers));
    add_group(build, "host_tool_files", TOOL, LIST(starting));
    add_group(build, "files/host/usual", SELDOM | LINKING, LIST(":host_compiler_files", linkers, ":host_tool_files"));
    add_group(build, "host_files", APART, LIST(":files/host/usual"));
    build_claim_name(build, "cc_toolchain");
}
