#include "resolve/resolve.h"

#include "resolve/steps.h"
#include "root/install.h"

static bool load_recipes(Plan *plan, const GPtrArray *files, struct error *err)
{
    EACH_STRING (file, files ? strings_vector(files) : NULL) {
        Recipe *recipe = recipe_load(file, err);
        if (!recipe)
            return false;
        Recipe *old = recipes_find(plan->recipes, recipe->name);
        if (old && !old->built_in) {
            (void)fail(err, file, "%s and %s are both recipes for %s", old->origin, file, old->name);
            recipe_free(recipe);
            return false;
        }
        if (old)
            g_ptr_array_remove(plan->recipes, old);
        g_ptr_array_add(plan->recipes, recipe);
    }
    return true;
}

static bool add_given(Plan *plan, const char *assignment, struct error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment || !equals[1])
        return fail(err, NULL, "\"%s\" does not name a component and its directory", assignment)
            || hint(err, "write --add NAME=DIR, and give --cuda and its kin a directory");
    g_autofree char *name = g_strndup(assignment, (size_t)(equals - assignment));
    Recipe *recipe = recipes_find(plan->recipes, name);
    if (!recipe) {
        json_auto_t *nothing = json_object();
        if (!(recipe = recipe_parse(nothing, "--add", name, err)))
            return false;
        g_ptr_array_add(plan->recipes, recipe);
    }
    /* The shell leaves the tilde in NAME=~/dir and --cuda=~/dir alone. */
    const char *home = g_str_has_prefix(equals + 1, "~/") ? g_get_home_dir() : NULL;
    g_autofree char *directory = home ? path_join(home, equals + 3) : g_strdup(equals + 1);
    return install_add(plan_add_component(plan, name, recipe), directory, err);
}

/* With `choose`, adds the likeliest install of the recipe. Either way, notes the ones that it did not add. */
static bool discover(Plan *plan, const Recipe *recipe, bool choose, struct error *err)
{
    g_autoptr(GPtrArray) found = install_discover(recipe);
    for (guint i = 0; i < found->len; i += 2) {
        const char *root = found->pdata[i], *how = found->pdata[i + 1];
        if (i > 0 || !choose) {
            strings_addf(plan->notes, "also saw %s at %s (%s); --%s selects it", recipe->name, root, how,
                         recipe->built_in ? recipe->name : "add");
            continue;
        }
        strings_addf(plan->notes, "using %s at %s (%s)", recipe->name, root, how);
        if (!install_add(plan_add_component(plan, recipe->name, recipe), root, err))
            return false;
    }
    return true;
}

static bool add_users_recipes(Plan *plan, struct error *err)
{
    EACH (const Recipe, recipe, plan->recipes) {
        if (recipe->built_in || recipe->toolkit || recipe->inside || plan_component(plan, recipe->name))
            continue;
        if (!discover(plan, recipe, true, err))
            return false;
        if (!plan_component(plan, recipe->name))
            return fail(err, recipe->origin, "%s describes %s, but no install of it was given or found", recipe->origin,
                        recipe->name)
                || hint(err, "add --add %s=DIR", recipe->name);
    }
    return true;
}

static bool discover_toolkit(Plan *plan, struct error *err)
{
    EACH (const Recipe, recipe, plan->recipes)
        if (recipe->toolkit && !discover(plan, recipe, plan->components->len == 0, err))
            return false;
    return true;
}

/* NCCL and cuDNN that were installed beside a discovered toolkit, not into it. */
static bool discover_guests(Plan *plan, struct error *err)
{
    EACH (const Recipe, recipe, plan->recipes) {
        if (!recipe->inside || !plan_component(plan, recipe->inside) || plan_component(plan, recipe->name))
            continue;
        if (!discover(plan, recipe, true, err))
            return false;
        struct component *found = plan_component(plan, recipe->name);
        if (found && !gather_component(plan, found, err))
            return false;
    }
    return true;
}

/* Toolkits first, then as the recipes are listed, then by name: never as the options happened to stand. */
static int compare_components(const void *a, const void *b, void *recipes)
{
    const Recipe *pair[] = {(*(struct component *const *)a)->recipe, (*(struct component *const *)b)->recipe};
    guint order[2];
    for (size_t i = 0; i < 2; i++)
        if (!pair[i]->built_in || !g_ptr_array_find(recipes, pair[i], &order[i]))
            order[i] = pair[i]->toolkit ? 0 : G_MAXINT;
    return order[0] != order[1] ? (order[0] > order[1]) - (order[0] < order[1]) : strcmp(pair[0]->name, pair[1]->name);
}

static bool gather(Plan *plan, const struct request *request, struct error *err)
{
    bool discovering = !request->installs || request->installs->len == 0;
    EACH_STRING (assignment, discovering ? NULL : strings_vector(request->installs))
        if (!add_given(plan, assignment, err))
            return false;
    if ((discovering && !discover_toolkit(plan, err)) || !add_users_recipes(plan, err))
        return false;
    if (plan->components->len == 0)
        return fail(err, NULL, "found no CUDA or ROCm install in the environment, on PATH or in the usual places")
            || hint(err, "name one with --cuda DIR or --rocm DIR");

    g_ptr_array_sort_with_data(plan->components, compare_components, plan->recipes);
    for (guint i = 0, given = plan->components->len; i < given; i++)
        if (!gather_component(plan, plan->components->pdata[i], err))
            return false;
    if (discovering && !discover_guests(plan, err))
        return false;
    g_ptr_array_sort_with_data(plan->components, compare_components, plan->recipes);
    return true;
}

static bool finish(Plan *plan, struct error *err)
{
    if (!closure_add(plan, err))
        return false;
    links_add_launchers(plan);
    EACH (struct component, component, plan->components)
        if (component->recipe)
            links_add_aliases(plan, component);
    return diagnose_plan(plan, err);
}

Plan *resolve(const struct request *request, struct error *err)
{
    g_autoptr(Plan) plan = plan_new();
    if (!load_recipes(plan, request->recipes, err) || !gather(plan, request, err))
        return NULL;
    EACH (struct component, component, plan->components) {
        version_read(plan, component);
        complete_component(plan, component);
    }
    if (!select_files(plan, request, err))
        return NULL;
    EACH (struct component, component, plan->components) {
        const Recipe *recipe = component->recipe;
        if (!diagnose_component(plan, component, err) || !version_check_agreement(plan, component, err)
            || !licenses_add(plan, component, recipe->licenses, recipe->root_licenses, err))
            return NULL;
    }
    if (!request->no_host && !host_add(plan, request->host_cxx, err))
        return NULL;
    return finish(plan, err) ? g_steal_pointer(&plan) : NULL;
}

Plan *resolve_host(const char *cxx, const GPtrArray *libraries, struct error *err)
{
    g_autoptr(Plan) plan = plan_new();
    EACH (const char, library, libraries)
        if (!closure_add_system_library(plan, path_name(library), library, "packed with the tree", err))
            return NULL;
    return host_add(plan, cxx, err) && finish(plan, err) ? g_steal_pointer(&plan) : NULL;
}
