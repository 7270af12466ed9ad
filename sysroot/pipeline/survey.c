#include "pipeline/survey.h"

#include "recipe/catalog.h"
#include "root/install.h"

Audit *survey_and_audit(const GPtrArray *files, const struct intended *sysroot, struct error *err)
{
    g_autoptr(Root) machine = root_open("/", err);
    if (!machine)
        return NULL;
    g_autoptr(GPtrArray) catalog = catalog_new(root_platform(machine));
    g_autoptr(GPtrArray) vendors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) links = strings_new();
    EACH (const Recipe, recipe, catalog) {
        const struct vendor vendor = {recipe->name, recipe->names};
        g_ptr_array_add(vendors, g_memdup2(&vendor, sizeof vendor));
        g_autoptr(GPtrArray) discoveries = installs_discover(machine, recipe);
        EACH (const struct discovery, found, discoveries) {
            g_autofree char *target = root_link_target(machine, found->directory);
            if (target)
                strings_add(links, found->directory);
        }
    }
    return audit_files(files, sysroot, &(struct survey){vendors, links}, err);
}
