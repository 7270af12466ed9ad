#include "resolve/steps.h"

/* Collects each distinct text once, keyed by its digest. */
static bool collect(GHashTable *texts, Root *root, const char *directory, const GPtrArray *patterns, struct error *err)
{
    EACH (const char, pattern, patterns) {
        g_autoptr(GPtrArray) paths = root_glob(root, directory, pattern);
        EACH (const char, path, paths) {
            g_autofree char *real = root_real(root, path);
            if (!real || !root_has_file(root, real))
                continue;
            g_autofree char *file = root_file(root, real);
            struct digest digest;
            if (!digest_file(file, &digest, err))
                return false;
            g_hash_table_insert(texts, g_strdup(digest_hex(&digest).text), root_absolute(root, path));
        }
    }
    return true;
}

bool resolve_add_licenses(Plan *plan, struct component *component, const GPtrArray *own, const GPtrArray *root_only,
                          struct error *err)
{
    g_autoptr(GHashTable) texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    EACH (const struct install, install, component->installs) {
        /* A LICENSE at the top of a directory speaks for this component only if the directory is its own. */
        bool its_own = root_only && !install->shared && !component->found_inside;
        if (!collect(texts, plan->root, install->directory, own, err))
            return false;
        if (its_own && !collect(texts, plan->root, install->directory, root_only, err))
            return false;
    }

    g_autoptr(GPtrArray) digests = string_set_sorted(texts);
    EACH (const char, digest, digests) {
        g_autofree char *path = digests->len == 1
            ? g_strdup_printf("licenses/%s/License.txt", component->name)
            : g_strdup_printf("licenses/%s/License-%.12s.txt", component->name, digest);
        if (!plan_add_source(plan, component, path, g_hash_table_lookup(texts, digest), "a licence", err))
            return false;
        plan_find(plan, path)->executable = false;
    }
    if (digests->len == 0)
        plan_warn(plan, "found no licence for %s in %s; the archive holds none for it", component->name,
                  component_home(component));
    return true;
}
