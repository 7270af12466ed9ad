/* One host compiler on its way into a plan. Private to this directory. */
#pragma once

#include "resolve/resolve.h"
#include "toolchain/compiler.h"

/* manifests/host.json */
struct host_rules {
    GPtrArray *tools, *optional_tools, *gcc_tools, *clang_tools, *helpers;
    GPtrArray *leave; /* patterns in the compiler's own directories */
    GPtrArray *probes, *packages, *link_files, *headers, *licenses;
};

/* A directory of the root, and its place in the tree. */
struct move {
    char *from, *to;
};

struct packing {
    Plan *plan;
    struct component *component;
    struct toolchain *host;
    const Compiler *compiler;
    struct host_rules rules;
    GPtrArray *moves; /* struct move; the first that fits applies */
    const struct request *request;
};

/* moves.c */
GPtrArray *moves_new(void);
void packing_choose_moves(const struct packing *packing);
char *packing_tree_path(const struct packing *packing, const char *source);
/* Does nothing where the path is taken. */
bool packing_add_file(const struct packing *packing, const char *path, const char *source, const char *reason,
                      struct error *err);

/* headers.c */
bool packing_add_headers(const struct packing *packing, struct error *err);
/* programs.c: the drivers, binutils and the linkers. */
bool packing_add_programs(const struct packing *packing, struct error *err);
/* A program that the compiler must be able to start, and that can run from a tree; or NULL. */
char *packing_find_required(const struct packing *packing, const char *name, struct error *err);
/* own.c: the directories that hold nothing but the compiler's files, and its libc's. */
bool packing_add_own_directories(const struct packing *packing, struct error *err);
/* shared.c: its files in the directories that it shares with other software. */
bool packing_add_shared_files(const struct packing *packing, struct error *err);
/* libraries.c: a file that the linker reads, with those that it names and the one that programs then load. */
bool packing_add_link_file(const struct packing *packing, const char *source, const char *reason, struct error *err);
