#include "base/variables.h"

#include "base/text.h"

static void variable_free(void *data)
{
    struct variable *variable = data;
    g_free(variable->name);
    g_free(variable->value);
    g_free(variable);
}

GPtrArray *variables_new(void)
{
    return g_ptr_array_new_with_free_func(variable_free);
}

static struct variable *find(const GPtrArray *variables, const char *name)
{
    EACH (struct variable, variable, variables)
        if (same(variable->name, name))
            return variable;
    return NULL;
}

const char *variables_get(const GPtrArray *variables, const char *name)
{
    const struct variable *variable = find(variables, name);
    return variable ? variable->value : NULL;
}

void variables_set(GPtrArray *variables, const char *name, const char *value)
{
    struct variable *variable = find(variables, name);
    if (!variable) {
        variable = g_new0(struct variable, 1);
        variable->name = g_strdup(name);
        g_ptr_array_add(variables, variable);
    }
    char *old = variable->value;
    variable->value = g_strdup(value);
    g_free(old);
}

char *variables_fill(const GPtrArray *variables, const char *template)
{
    g_autoptr(GPtrArray) pairs = strings_new();
    EACH (const struct variable, variable, variables)
        strings_add_all(pairs, LIST(variable->name, variable->value));
    return text_fill(template, strings_vector(pairs));
}

char *variables_first_unset(const GPtrArray *variables, const char *template)
{
    for (const char *at = strchr(template, '@'); at; at = strchr(at + 1, '@')) {
        size_t length = strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
        if (!g_ascii_isalpha(at[1]) || at[length + 1] != '@')
            continue;
        g_autofree char *name = g_strndup(at + 1, length);
        if (!variables_get(variables, name))
            return g_steal_pointer(&name);
        at += length + 1;
    }
    return NULL;
}
