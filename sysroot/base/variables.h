/* Named texts in the order in which they were first set: a recipe's variables, or an environment. */
#pragma once

#include "base/list.h"

struct variable {
    char *name, *value;
};

/* A list of struct variable. */
GPtrArray *variables_new(void);
/* NULL if it is not set. */
const char *variables_get(const GPtrArray *variables, const char *name);
void variables_set(GPtrArray *variables, const char *name, const char *value);
/* Replaces each @name@ that is set. Values are not scanned again. */
char *variables_fill(const GPtrArray *variables, const char *template);
/* The first @name@ of `template` that is not set, or NULL. */
char *variables_first_unset(const GPtrArray *variables, const char *template);
