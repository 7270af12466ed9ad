/* However a log is wrapped and quoted, it has the same complaints. From fixed seeds. */
#include "support/support.h"

#include "audit/log.h"
#include "base/text.h"

#define ONE_OF(random, ...) one_of(random, LIST(__VA_ARGS__))

static const char *one_of(GRand *random, const char *const *choices)
{
    return choices[g_rand_int_range(random, 0, (int)g_strv_length((char **)choices))];
}

static char *complaints_in(const char *text)
{
    g_autoptr(GStringChunk) names = g_string_chunk_new(1024);
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Log) log = log_read(text, names, warnings);
    GString *all = g_string_new(NULL);
    EACH (const struct complaint, complaint, log->complaints)
        EACH (const char, path, complaint->paths)
            g_string_append_printf(all, "%d %s %s %s %s\n", complaint->wording, complaint->build_file,
                                   complaint->rule ? complaint->rule : "-", complaint->source ? complaint->source : "-",
                                   path);
    if (log->lacks_list || log->unknown)
        g_string_append(all, "and something else\n");
    return g_string_free(all, FALSE);
}

/* As a page or a mail does it. */
static void wrap_between_words(GString *text, size_t width)
{
    size_t line = 0;
    size_t space = 0;
    for (size_t i = 0; i < text->len; i++) {
        if (text->str[i] == '\n')
            line = i + 1;
        if (text->str[i] == ' ')
            space = i;
        if (i >= line + width && space > line) {
            text->str[space] = '\n';
            line = space + 1;
        }
    }
}

/* As a terminal does it. */
static void wrap_at_column(GString *text, size_t width)
{
    for (size_t i = 0, column = 0; i < text->len; i++, column++) {
        if (column == width && text->str[i] != '\n')
            g_string_insert_c(text, (gssize)i, '\n');
        if (text->str[i] == '\n')
            column = (size_t)-1;
    }
}

static char *pasted(const char *log, GRand *random)
{
    g_autoptr(GString) text = g_string_new(log);
    if (g_rand_boolean(random))
        g_string_replace(text, "\n  ", "\n", 0);
    if (g_rand_boolean(random))
        g_string_replace(text, "\n", " ", 0);
    g_string_replace(text, "ERROR:", ONE_OF(random, "ERROR:", "**ERROR:**"), 0);
    size_t width = (size_t)g_rand_int_range(random, 30, 200);
    int wrapping = g_rand_int_range(random, 0, 3);
    if (wrapping == 1)
        wrap_between_words(text, width);
    if (wrapping == 2)
        wrap_at_column(text, width);

    g_string_replace(text, "'", ONE_OF(random, "'", "'", "'", "\u2019", "&#39;", "\\'"), 0);
    g_string_replace(text, "ERROR:", ONE_OF(random, "ERROR:", "\033[31m\033[1mERROR:\033[0m"), 0);
    const char *margin = ONE_OF(random, "", "", "> ", "> > ", "    ", "2024-05-01T10:11:12.3456789Z ", "[10:11:12] ",
                                "#12 4.5 ", "Step #2 - \"image\": ", "build-1  | ", "# ");
    g_autofree char *line_end = g_strconcat(ONE_OF(random, "\n", "\n", "\n\n"), margin, NULL);
    g_string_replace(text, "\n", line_end, 0);
    return g_strconcat(
        ONE_OF(random, "", "```\n", "My build doesn't work, and I can't see why:\n\n"), margin, text->str,
        ONE_OF(random, "", "\n```\n", "\n\nI've tried adding 'gpu/other.h' to deps, and it didn't help.\n"), NULL);
}

Test(pasted, any_wrapping_and_quoting_gives_the_same_complaints)
{
    struct error err = {0};
    g_autofree char *file = g_strconcat(g_getenv("REPOSITORY"), "/tests/fixtures/wordings.log", NULL);
    g_autofree char *log = text_read(file, MIB, &err);
    cr_assert(log, "%s", err.message);
    g_autofree char *expected = complaints_in(log);
    g_auto(GStrv) lines = g_strsplit(expected, "\n", -1);
    cr_assert_eq(g_strv_length(lines), 12 + 1, "%s", expected);

    for (guint32 seed = 1; seed <= 3000; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *text = pasted(log, random);
        g_autofree char *found = complaints_in(text);
        if (!same(found, expected))
            cr_assert_fail("seed %u:\n%s\ngives\n%s", seed, text, found);
    }
}
