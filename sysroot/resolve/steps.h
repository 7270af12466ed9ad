/* The steps of resolve(), in the order in which it takes them. Private to this directory. */
#pragma once

#include "resolve/resolve.h"

/* gather.c: what the recipe takes from the component's installs, and the components found inside them. */
bool gather_component(Plan *plan, struct component *component, struct error *err);

/* version.c */
void version_read(const Plan *plan, struct component *component);
bool version_check_agreement(const Plan *plan, const struct component *component, struct error *err);

/* complete.c: the names and files that an install lacks. */
void complete_component(Plan *plan, struct component *component);
/* Says which of the recipe's libraries a place belongs to; NULL for none. */
const struct library *library_of(const Recipe *recipe, const char *place);

/* select.c: --only, --without and --only-arch. */
bool select_files(Plan *plan, const struct request *request, struct error *err);

/* diagnose.c */
bool diagnose_component(Plan *plan, const struct component *component, struct error *err);
bool diagnose_plan(const Plan *plan, struct error *err);

/* licenses.c */
bool licenses_add(Plan *plan, struct component *component, const GPtrArray *own, const GPtrArray *root_only,
                  struct error *err);

/* host.c */
bool host_add(Plan *plan, const char *cxx, struct error *err);

/* closure.c: the libraries that the plan's binaries load. */
bool closure_add(Plan *plan, struct error *err);
/* The file of a component that satisfies `entry`'s need for the library `name`, or NULL. */
struct entry *closure_provider(const Plan *plan, const struct entry *entry, const char *name);
/* Puts a library where the tree keeps those of the system. */
bool closure_add_system_library(Plan *plan, const char *name, const char *source, const char *reason,
                                struct error *err);
/* Whether `name` is a library of a GPU driver, which is passed in and never packed. */
bool is_driver_library(const Plan *plan, const char *name);

/* links.c */
void links_add_launchers(Plan *plan);
void links_add_aliases(Plan *plan, struct component *component);
