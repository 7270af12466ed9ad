#include "store/store.h"
#include "base/text.h"
#include "options.h"
#include "output.h"
#include "store/collect.h"
#include "store/uses.h"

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

static const char *state_of(const struct stored *tree, const char *date)
{
    if (tree->removed)
        return "removed";
    if (tree->in_use)
        return "in use";
    return tree->pinned ? "pinned" : date;
}

static json_t *show_tree(const struct stored *tree)
{
    g_autofree char *title = tree->manifest ? manifest_title(tree->manifest) : g_strdup("(damaged)");
    g_autofree char *root = store_tree_path(&tree->id);
    g_autoptr(GDateTime) used = g_date_time_new_from_unix_local(tree->used);
    g_autofree char *date = g_date_time_format(used, "%F");
    uint64_t size = tree->manifest ? manifest_stored_size(tree->manifest, NULL) : 0;
    const char *state = state_of(tree, date);
    say("%.12s %8s  %-10s  %s", digest_hex(&tree->id).text, format_size(size).text, state, title);
    return json_pack("{s:s, s:o, s:o, s:I, s:I, s:b, s:b}", "id", digest_hex(&tree->id).text, "path", json_text(root),
                     "title", json_text(title), "size", (json_int_t)size, "last_used", (json_int_t)tree->used, "in_use",
                     tree->in_use, "pinned", tree->pinned);
}

static bool pin(struct call *call, bool pinned, struct error *err)
{
    struct digest id;
    bool is_whole_id = !pinned && digest_parse(argument(call, 1), &id) && pin_is_set(&id); /* its tree may be gone */
    if (!is_whole_id && !store_find(argument(call, 1), &id, err))
        return false;
    AUTO_CLOSE int lock = -1;
    g_autoptr(Manifest) held = pinned ? store_acquire_by_id(&id, CHECK_TIMES, &call->work, &lock, err) : NULL;
    if ((pinned && !held) || !pin_set(&id, pinned, err))
        return false;
    json_object_update_new(call->result, json_pack("{s:s, s:b}", "id", digest_hex(&id).text, "pinned", pinned));
    say("%s %s", pinned ? "pinned" : "unpinned", digest_hex(&id).text);
    return true;
}

static bool run(struct call *call, struct error *err)
{
    const char *verb = argument(call, 0);
    bool collecting = same(verb, "gc");
    bool pinning = same(verb, "pin") || same(verb, "unpin");
    bool has_limits = option_flag(call, "older-than") || option_flag(call, "max-size");
    bool is_known = collecting || pinning || same(verb, "list");
    if (!is_known || (has_limits && !collecting) || pinning != (argument(call, 1) != NULL))
        return fail(
            err, NULL,
            "write `gpuroot store list`, `gpuroot store pin ID` or `unpin ID`, or `gpuroot store gc` with its options");
    if (pinning)
        return pin(call, same(verb, "pin"), err);
    g_autoptr(GPtrArray) trees = store_list(err);
    if (!trees || (collecting && !collect(call, trees, err)))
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
    .arguments = "list|gc|pin ID|unpin ID [OPTION]...",
    .summary = "list, trim or pin the store of unpacked trees",
    .description =
        "The store is $GPUROOT_STORE, or else gpuroot in your cache directory. With no option, gc removes the "
        "trees unused for 30 days. It never removes one that is pinned, or that run, exec, smoke or unpack is using.",
    .options = "older-than max-size",
    .examples = "gpuroot store list\ngpuroot store gc --max-size 20G",
    .least = 1,
    .most = 2,
    .run = run,
};
