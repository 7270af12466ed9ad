#include "store/store.h"
#include "base/text.h"
#include "options.h"
#include "output.h"
#include "store/collect.h"

#define DAY ((uint64_t)86400)

struct unit {
    const char *names; /* a pattern */
    double factor;
};

static bool read_amount(const struct call *call, const char *name, const struct unit *units, const char *example,
                        uint64_t *value, struct error *err)
{
    const char *text = option_text(call, name);
    for (; text && units->names; units++) {
        g_autofree char *pattern = g_strdup_printf("(?i)\\A\\s*(\\d{1,15}(?:\\.\\d+)?) ?(?:%s)\\s*\\z", units->names);
        g_autofree char *number = text_find(text, pattern);
        if (number) {
            *value = (uint64_t)MIN(g_ascii_strtod(number, NULL) * units->factor, 1e18);
            return true;
        }
    }
    return !text || fail(err, NULL, "--%s %s: not understood", name, text) || hint(err, "write it like %s", example);
}

static bool collect(const struct call *call, GPtrArray *trees, struct error *err)
{
    static const struct unit ages[] = {{"s", 1}, {"m|min", 60}, {"h", 3600}, {"d|days?|", DAY}, {"w", 7 * DAY}, {0}};
    static const struct unit sizes[] = {
        {"b|", 1},        {"kb?", 1e3},     {"mb?", 1e6},     {"gb?", 1e9},     {"tb?", 1e12},
        {"kib?", 0x1p10}, {"mib?", 0x1p20}, {"gib?", 0x1p30}, {"tib?", 0x1p40}, {0}};
    uint64_t age = option_flag(call, "max-size") ? UINT64_MAX : 30 * DAY, size = UINT64_MAX;
    return read_amount(call, "older-than", ages, "90m, 12h or 30d", &age, err)
        && read_amount(call, "max-size", sizes, "500M or 20G", &size, err) && store_collect(trees, age, size, err);
}

static json_t *show_tree(const struct stored *tree)
{
    g_autofree char *title = tree->manifest ? manifest_title(tree->manifest) : g_strdup("(damaged)");
    g_autofree char *root = store_tree_path(&tree->id);
    g_autoptr(GDateTime) used = g_date_time_new_from_unix_local(tree->used);
    g_autofree char *date = g_date_time_format(used, "%F");
    uint64_t size = tree->manifest ? manifest_stored_size(tree->manifest, NULL) : 0;
    const char *state = tree->removed ? "removed" : (tree->in_use ? "in use" : date);
    say("%.12s %8s  %-10s  %s", digest_hex(&tree->id).text, format_size(size).text, state, title);
    return json_pack("{s:s, s:o, s:o, s:I, s:I, s:b}", "id", digest_hex(&tree->id).text, "path", json_text(root),
                     "title", json_text(title), "size", (json_int_t)size, "last_used", (json_int_t)tree->used, "in_use",
                     tree->in_use);
}

static bool run(struct call *call, struct error *err)
{
    bool collecting = same(argument(call, 0), "gc");
    if (!collecting
        && (!same(argument(call, 0), "list") || option_flag(call, "older-than") || option_flag(call, "max-size")))
        return fail(err, NULL, "write `gpuroot store list`, or `gpuroot store gc` with its options");
    g_autoptr(GPtrArray) trees = store_list();
    if (collecting && !collect(call, trees, err))
        return false;
    g_autofree char *root = store_path("");
    json_object_update_new(call->result, json_pack("{s:o, s:[], s:[]}", "store", json_text(root), "trees", "removed"));
    EACH (const struct stored, tree, trees)
        json_array_append_new(json_object_get(call->result, tree->removed ? "removed" : "trees"), show_tree(tree));
    if (trees->len == 0)
        note("the store at %s holds no tree", root);
    return true;
}

const struct subcommand command_store = {
    .name = "store",
    .arguments = "list|gc [OPTION]...",
    .summary = "list or trim the store of unpacked trees",
    .description =
        "The store is $GPUROOT_STORE, or else gpuroot in your cache directory. With no option, gc removes the "
        "trees unused for 30 days. It never removes one that run, smoke or unpack is using.",
    .options = "older-than max-size",
    .examples = "gpuroot store list\ngpuroot store gc --max-size 20G",
    .least = 1,
    .most = 1,
    .run = run,
};
