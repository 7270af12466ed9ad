#include "audit/log.h"

static void inclusion_free(void *data)
{
    struct inclusion *inclusion = data;
    g_free(inclusion->path);
    g_free(inclusion->rule);
    g_free(inclusion->source);
    g_free(inclusion);
}

GPtrArray *inclusions_new(void)
{
    return g_ptr_array_new_with_free_func(inclusion_free);
}

void inclusions_add(GPtrArray *inclusions, const char *path, const char *rule, const char *source)
{
    const struct inclusion inclusion = {g_strdup(path), g_strdup(rule), g_strdup(source)};
    g_ptr_array_add(inclusions, g_memdup2(&inclusion, sizeof inclusion));
}

/* The length of a terminal's control sequence, also where a log viewer has spelled out the escape; or 0. */
static size_t control_sequence(const char *at)
{
    EACH_STRING (start,
                 LIST("\033[", "^[[", "\\033[", "\\e[", "\\u001b[", "\\x1b[", "\xE2\x90\x9B[", "\xEF\xBF\xBD[")) {
        if (*at != *start || strncmp(at, start, strlen(start)) != 0)
            continue;
        size_t length = strlen(start) + strspn(at + strlen(start), "0123456789;?");
        return g_ascii_isalpha(at[length]) ? length + 1 : 0;
    }
    return 0;
}

/* Without control sequences, and with the quotes and spaces that chat programs substitute put back. */
static char *plain_line(const char *line, size_t length)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = line; at < line + length;) {
        size_t skipped = control_sequence(at);
        bool quote = strncmp(at, "\xE2\x80\x98", 3) == 0 || strncmp(at, "\xE2\x80\x99", 3) == 0;
        bool space = strncmp(at, "\xC2\xA0", 2) == 0;
        if (!skipped)
            g_string_append_c(plain, (char)(quote ? '\'' : (space ? ' ' : *at)));
        at += skipped ? skipped : (quote ? 3 : (space ? 2 : 1));
    }
    return g_strchomp(g_string_free(plain, FALSE));
}

static char *quoted_after(const char *line, const char *const *lead_ins)
{
    EACH_STRING (lead_in, lead_ins) {
        const char *start = strcasestr(line, lead_in);
        if (start)
            return g_strndup(start + strlen(lead_in), strcspn(start + strlen(lead_in), "'"));
    }
    return NULL;
}

/* A listed header is a quoted path that ends its line, with at most a timestamp or a prompt before it. */
static char *listed_path(const char *line)
{
    const char *open = strchr(line, '\'');
    const char *close = strrchr(line, '\'');
    if (!open || close == open || (close[1] && !same(close + 1, ".")) || close == open + 1)
        return NULL;
    bool indented =
        open == line || open[-1] == '\t' || (open[-1] == ' ' && (open == line + 1 || !g_ascii_islower(open[-2])));
    return indented ? g_strndup(open + 1, (size_t)(close - open - 1)) : NULL;
}

size_t log_read_inclusions(const char *text, GPtrArray *inclusions)
{
    g_autofree char *rule = NULL;
    g_autofree char *source = NULL;
    size_t complaints = 0;
    bool listing = false;
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, "\n");
        g_autofree char *line = plain_line(at, length);
        at += length + (at[length] == '\n');

        bool opens = strcasestr(line, "undeclared inclusion(s)") || strcasestr(line, "absolute path inclusion(s)");
        char *named = quoted_after(line, LIST("files included by '", "the source file '"));
        g_autofree char *path = listing && !opens && !named ? listed_path(line) : NULL;
        if (opens) {
            g_free(rule);
            g_clear_pointer(&source, g_free);
            rule = quoted_after(line, LIST("in rule '"));
        }
        if (named) {
            g_free(source);
            source = named;
        }
        complaints += opens || (named && !listing);
        if (path)
            inclusions_add(inclusions, path, rule, source);
        /* Other actions' progress lines can come between the complaint and its list. */
        listing = opens || named
            || (listing && !strstr(line, "ERROR:") && !strstr(line, "INFO:") && !strstr(line, "FAILED:"));
    }
    return complaints;
}

bool log_is_bazels(const char *text)
{
    EACH_STRING (word, LIST("INFO:", "ERROR:", "FAILED:", "Loading:", "Analyzing:"))
        if (strstr(text, word))
            return true;
    return false;
}
