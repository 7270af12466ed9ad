#include "pipeline/reference.h"

/* Not the plan's source for that place: the install's users may start it through a script that the tree replaces. */
static char *find_program(void *data, const char *name, const char *place)
{
    const Plan *plan = data;
    EACH (const struct install, install, plan_component(plan, name)->installs) {
        g_autofree char *path = path_join(install->directory, place);
        if (root_has_file(plan->root, path))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool run_program(void *data, const char *const *argv, const char *scratch, struct outcome *outcome,
                        struct error *err)
{
    const Plan *plan = data;
    const char *inside = root_is_this_machine(plan->root) ? scratch : ROOT_SCRATCH;
    g_autoptr(GPtrArray) words = strings_new();
    EACH_STRING (word, argv) {
        const char *rest = path_below(word, scratch);
        g_ptr_array_add(words, rest ? path_join(inside, rest) : g_strdup(word));
    }
    g_autofree char *temporary = g_strconcat("TMPDIR=", inside, NULL);
    return root_run(plan->root, strings_vector(words),
                    LIST("PATH=/usr/bin:/bin:/usr/local/bin", "LC_ALL=C", "CCACHE_DISABLE=1", temporary), scratch,
                    outcome, err);
}

struct reference reference_to(Plan *plan, const char *cxx)
{
    if (plan->host)
        cxx = plan->host->command;
    return (struct reference){cxx ? cxx : "g++", find_program, run_program, plan};
}
