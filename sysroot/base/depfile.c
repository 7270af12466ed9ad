#include "base/depfile.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* The length of a backslash that continues the line, with the spaces that editors leave after it; or 0. */
static size_t continuation(const char *at)
{
    size_t length = *at == '\\' ? 1 + strspn(at + 1, " \t\r") : 0;
    return length && (at[length] == '\n' || !at[length]) ? length + (at[length] == '\n') : 0;
}

/* Reads one word. A colon ends it only if it ends the rule's targets. */
static const char *read_word(const char *at, bool in_targets, GString *word)
{
    for (; *at && *at != '\n' && !is_blank(*at) && !continuation(at); at++) {
        if (in_targets && *at == ':' && (!at[1] || g_ascii_isspace(at[1]) || continuation(at + 1)))
            break;
        if ((*at == '\\' && at[1] && strchr(" #:", at[1])) || (*at == '$' && at[1] == '$'))
            at++;
        g_string_append_c(word, *at);
    }
    return at;
}

/* Gives the count of lines that are not rules. A line that starts with a space carries on the rule before it, which
 * is what a blank line pasted into a rule leaves. */
static size_t parse(const char *text, GPtrArray *prerequisites)
{
    g_autoptr(GHashTable) seen = string_set_new();
    size_t strays = 0;
    bool in_targets = true, has_words = false, after_rule = false;
    for (const char *at = text;;) {
        if (!*at || *at == '\n') {
            strays += in_targets && has_words;
            after_rule = has_words ? !in_targets : after_rule;
            if (!*at++)
                return strays;
            has_words = false;
            in_targets = !(after_rule && is_blank(*at));
        } else if (is_blank(*at) || continuation(at)) {
            at += is_blank(*at) ? 1 : continuation(at);
        } else if (*at == '#' && !has_words) {
            at += strcspn(at, "\n");
        } else {
            g_autoptr(GString) word = g_string_new(NULL);
            at = read_word(at, in_targets, word);
            has_words = true;
            if (in_targets && *at == ':')
                in_targets = false, at++;
            else if (!in_targets && g_hash_table_add(seen, g_strdup(word->str)))
                strings_add(prerequisites, word->str);
        }
    }
}

GPtrArray *depfile_prerequisites(const char *text)
{
    GPtrArray *prerequisites = strings_new();
    parse(text, prerequisites);
    return prerequisites;
}

bool depfile_is_one(const char *text)
{
    g_autoptr(GPtrArray) prerequisites = strings_new();
    const char *start = text + strspn(text, " \t\r\n");
    g_autofree char *first = g_strndup(start, strcspn(start, ":"));
    /* "INFO: Build completed" has the form of a rule too, but its target is no file name. */
    return strpbrk(first, "./") && parse(start, prerequisites) == 0 && prerequisites->len > 0;
}
