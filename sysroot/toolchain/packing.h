/* One host compiler on its way into a plan. Private to this directory. */
#pragma once

#include "plan/plan.h"
#include "toolchain/compiler.h"

/* manifests/host.json */
struct host_rules {
    GPtrArray *tools, *optional_tools, *helpers, *optional_helpers;
    GPtrArray *link_files, *headers, *licenses;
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
};

/* moves.c */
GPtrArray *moves_new(void);
void packing_choose_moves(const struct packing *packing);
char *packing_tree_path(const struct packing *packing, const char *source);
/* Does nothing where the path is taken. */
bool packing_add_file(const struct packing *packing, const char *path, const char *source, const char *reason,
                      struct error *err);

/* programs.c: the drivers, what they start, and binutils. */
bool packing_add_programs(const struct packing *packing, struct error *err);
/* libraries.c: what the linker reads. */
bool packing_add_libraries(const struct packing *packing, struct error *err);
/* headers.c */
bool packing_add_headers(const struct packing *packing, struct error *err);
