#include "recipe/catalog.h"
#include "resolve/steps.h"

static bool add_install(Plan *plan, const Recipe *recipe, const char *directory, struct error *err)
{
    const struct component *component = plan_add_component(plan, recipe->name, recipe);
    return installs_add_given(component->installs, plan->root, recipe, directory, err);
}

static bool add_given(Plan *plan, const char *assignment, struct error *err)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment || !equals[1])
        return fail(err, NULL, "\"%s\" does not name a component and its directory", assignment)
            || hint(err, "write --add NAME=DIR, and give --cuda and its kin a directory");
    g_autofree char *name = g_strndup(assignment, (size_t)(equals - assignment));
    const Recipe *recipe = catalog_provide(plan->recipes, name, plan->platform, err);
    if (!recipe)
        return false;
    /* The shell leaves the tilde in NAME=~/dir and --cuda=~/dir alone. */
    const char *given = equals + 1;
    g_autofree char *directory =
        g_str_has_prefix(given, "~/") ? path_join(g_get_home_dir(), given + 2) : g_strdup(given);
    return add_install(plan, recipe, directory, err);
}

enum choice { TAKE_THE_LIKELIEST, TAKE_NONE };

/* Notes each install of the recipe that it finds, taken or not. */
static bool discover(Plan *plan, const Recipe *recipe, enum choice choice, struct error *err)
{
    g_autoptr(GPtrArray) discoveries = installs_discover(plan->root, recipe);
    EACH (const struct discovery, found, discoveries) {
        if (choice == TAKE_NONE) {
            strings_addf(plan->notes, "also saw %s at %s (%s); --%s selects it", recipe->name, found->directory,
                         found->how, recipe->built_in ? recipe->name : "add");
            continue;
        }
        strings_addf(plan->notes, "using %s at %s (%s)", recipe->name, found->directory, found->how);
        if (!add_install(plan, recipe, found->directory, err))
            return false;
        choice = TAKE_NONE;
    }
    return true;
}

static bool add_users_recipes(Plan *plan, struct error *err)
{
    EACH (const Recipe, recipe, plan->recipes) {
        if (recipe->built_in || recipe->toolkit || recipe->inside || plan_component(plan, recipe->name))
            continue;
        if (!discover(plan, recipe, TAKE_THE_LIKELIEST, err))
            return false;
        if (!plan_component(plan, recipe->name))
            return fail(err, recipe->origin, "%s describes %s, but no install of it was given or found", recipe->origin,
                        recipe->name)
                || hint(err, "add --add %s=DIR", recipe->name);
    }
    return true;
}

/* A toolkit that the user wrote a recipe for is the one that they mean. */
static bool discover_toolkit(Plan *plan, struct error *err)
{
    g_autoptr(GPtrArray) toolkits = g_ptr_array_new();
    gint own = 0;
    EACH (Recipe, recipe, plan->recipes)
        if (recipe->toolkit)
            g_ptr_array_insert(toolkits, recipe->built_in ? -1 : own++, recipe);
    EACH (const Recipe, recipe, toolkits)
        if (!discover(plan, recipe, plan->components->len ? TAKE_NONE : TAKE_THE_LIKELIEST, err))
            return false;
    return true;
}

/* NCCL and cuDNN that were installed beside a discovered toolkit, not into it. */
static bool discover_guests(Plan *plan, struct error *err)
{
    EACH (const Recipe, recipe, plan->recipes) {
        if (!recipe->inside || !plan_component(plan, recipe->inside) || plan_component(plan, recipe->name))
            continue;
        if (!discover(plan, recipe, TAKE_THE_LIKELIEST, err))
            return false;
        struct component *found = plan_component(plan, recipe->name);
        if (found && !gather_component(plan, found, err))
            return false;
    }
    return true;
}

static guint seniority(const Recipe *recipe, GPtrArray *catalog)
{
    guint index;
    if (recipe->built_in && g_ptr_array_find(catalog, recipe, &index))
        return index;
    return recipe->toolkit ? 0 : G_MAXUINT;
}

/* Toolkits first, then as the recipes are listed, then by name: never as the options happened to stand. */
static int compare_components(const void *a, const void *b, void *catalog)
{
    const Recipe *first = (*(struct component *const *)a)->recipe;
    const Recipe *second = (*(struct component *const *)b)->recipe;
    guint left = seniority(first, catalog), right = seniority(second, catalog);
    if (left == right)
        return strcmp(first->name, second->name);
    return left < right ? -1 : 1;
}

static bool gather_all(Plan *plan, struct error *err)
{
    g_ptr_array_sort_with_data(plan->components, compare_components, plan->recipes);
    /* Those that are found on the way come with their files. */
    for (guint i = 0, given = plan->components->len; i < given; i++)
        if (!gather_component(plan, plan->components->pdata[i], err))
            return false;
    return true;
}

bool choose_components(Plan *plan, const struct request *request, struct error *err)
{
    EACH_STRING (file, strings_vector(request->recipes))
        if (!catalog_load(plan->recipes, file, plan->platform, err))
            return false;
    EACH_STRING (assignment, strings_vector(request->installs))
        if (!add_given(plan, assignment, err))
            return false;

    bool discovering = plan->components->len == 0;
    if (discovering && !discover_toolkit(plan, err))
        return false;
    if (!add_users_recipes(plan, err))
        return false;
    if (plan->components->len == 0)
        return fail(err, NULL, "found no CUDA or ROCm install in the environment, on PATH or in the usual places")
            || hint(err, "name one with --cuda DIR or --rocm DIR");

    if (!gather_all(plan, err))
        return false;
    if (discovering && !discover_guests(plan, err))
        return false;
    g_ptr_array_sort_with_data(plan->components, compare_components, plan->recipes);
    return true;
}
