#include "options.h"
#include "output.h"
#include "pipeline/survey.h"
#include "store/sysroot.h"

/* Hundreds of headers usually have one explanation, which is given once. */
static void show_findings(const json_t *findings, guint most)
{
    g_autoptr(GHashTable) by_explanation = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        g_autofree char *key = g_strconcat(json_get_text(finding, "detail"), json_get_text(finding, "fix"), NULL);
        GPtrArray *group = g_hash_table_lookup(by_explanation, key);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_explanation, g_steal_pointer(&key), group);
        }
        g_ptr_array_add(group, finding);
    }
    EACH (const GPtrArray, group, groups) {
        g_autofree char *label = g_strconcat(json_get_text(group->pdata[0], "cause"), ": ", NULL);
        say_wrapped(label, json_get_text(group->pdata[0], "detail"));
        for (guint i = 0; i < MIN(group->len, most); i++)
            say("    %s", json_get_text(group->pdata[i], "path"));
        if (group->len > most)
            say("    and %u more; -v lists them", group->len - most);
        say_wrapped("  fix: ", json_get_text(group->pdata[0], "fix"));
    }
    if (groups->len == 0)
        say("no offending header found");
}

static bool run(struct call *call, struct error *err)
{
    g_autoptr(Sysroot) sysroot = option_flag(call, "sysroot") ? sysroot_open(option_text(call, "sysroot"), err) : NULL;
    if (err->message)
        return false;
    g_autofree char *root =
        !sysroot ? NULL : (sysroot->root ? g_strdup(sysroot->root) : store_tree_path(&sysroot->manifest->id));
    json_t *findings = survey_and_audit(call->arguments, sysroot ? sysroot->manifest : NULL, root, err);
    if (!findings)
        return false;
    result_set(call, "findings", findings);
    show_findings(findings, option_flag(call, "verbose") ? G_MAXUINT : 10);
    call->status = json_array_size(findings) ? STATUS_FAULT : STATUS_DONE;
    return true;
}

const struct subcommand command_audit = {
    .name = "audit",
    .arguments = "[OPTION]... FILE...",
    .summary = "explain undeclared inclusions in a Bazel log or depfiles",
    .description =
        "Sorts each offending header by cause, and gives the fix. A FILE is Bazel's output as you pasted it, a "
        "depfile, or - for the standard input. The exit status is 1 if there are findings.",
    .options = "sysroot",
    .examples = "gpuroot audit bazel.log\nbazel build //... 2>&1 | gpuroot audit -",
    .least = 1,
    .most = UINT32_MAX,
    .run = run,
};
