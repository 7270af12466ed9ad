#include "recipe/catalog.h"

#include "base/bounds.h"

static Recipe *built_in(const char *name, const struct platform *platform)
{
    AUTO_ERROR struct error err = {0};
    g_autofree char *file = g_strconcat(name, ".json", NULL);
    json_auto_t *document = json_embedded(file);
    Recipe *recipe = recipe_parse(document, name, platform, &err);
    if (!recipe)
        g_error("built-in recipe %s", err.message);
    recipe->built_in = true;
    return recipe;
}

GPtrArray *catalog_new(const struct platform *platform)
{
    GPtrArray *catalog = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    json_auto_t *index = json_embedded("components.json");
    g_autoptr(GPtrArray) names = strings_of_json(index);
    EACH (const char, name, names)
        g_ptr_array_add(catalog, built_in(name, platform));
    return catalog;
}

bool catalog_load(GPtrArray *catalog, const char *path, const struct platform *platform, struct error *err)
{
    json_auto_t *document = json_read(path, MAX_RECIPE_BYTES, err);
    g_autoptr(Recipe) recipe = document ? recipe_parse(document, path, platform, err) : NULL;
    if (!recipe)
        return false;
    const Recipe *old = catalog_find(catalog, recipe->name);
    if (old && !old->built_in)
        return fail(err, path, "%s and %s are both recipes for %s", old->origin, path, old->name);
    if (old)
        g_ptr_array_remove(catalog, (void *)old);
    g_ptr_array_add(catalog, g_steal_pointer(&recipe));
    return true;
}

const Recipe *catalog_provide(GPtrArray *catalog, const char *name, const struct platform *platform, struct error *err)
{
    const Recipe *known = catalog_find(catalog, name);
    if (known)
        return known;
    json_auto_t *document = json_pack("{s:o}", "name", json_text(name));
    Recipe *recipe = recipe_parse(document, "--add", platform, err);
    if (recipe)
        g_ptr_array_add(catalog, recipe);
    return recipe;
}

const Recipe *catalog_find(const GPtrArray *catalog, const char *name)
{
    EACH (const Recipe, recipe, catalog)
        if (same(recipe->name, name))
            return recipe;
    return NULL;
}
