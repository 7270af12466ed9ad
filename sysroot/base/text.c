#include "base/text.h"

#include "base/files.h"

char *text_read(const char *path, uint64_t limit, struct error *err)
{
    g_autoptr(GBytes) bytes = file_read(path, limit, err);
    if (!bytes)
        return NULL;
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0)
        return g_strdup("");
    if (memchr(data, '\0', size))
        return null_after(fail(err, path, "%s is not UTF-8 text: it is UTF-16 or binary", path)
                          || hint(err, "save it as UTF-8"));

    char *text = g_strdup(g_str_has_prefix(data, "\xEF\xBB\xBF") ? data + 3 : data);
    char *out = text;
    for (const char *in = text; *in; in++)
        if (*in != '\r' || (in[1] != '\n' && in[1] != '\r'))
            *out++ = (char)(*in == '\r' ? '\n' : *in);
    *out = '\0';
    return text;
}

char *text_printable(const char *text, bool keep_lines)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_iscntrl(c) && !(keep_lines && (c == '\n' || c == '\t')))
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_unichar(out, c);
    }
    return g_string_free(out, FALSE);
}

char *text_shell_word(const char *text)
{
    bool plain = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+-./:,")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}

char *text_find(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !regex || !g_regex_match(regex, text, 0, &match))
        return NULL;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    return g_strjoinv(".", groups + 1);
}

bool text_matches(const char *text, const char *pattern)
{
    g_autofree char *found = text_find(text, pattern);
    return found != NULL;
}

/* Edits that turn `a` into `b`, a swap of neighbours counting as one; anything above `most` is only "too many". */
static uint32_t distance(const char *a, const char *b, uint32_t most)
{
    while (*a && g_ascii_tolower(*a) == g_ascii_tolower(*b))
        a++, b++;
    if (!*a || !*b)
        return (uint32_t)(strlen(a) + strlen(b));
    if (most == 0)
        return 1;
    const uint32_t ways[] = {
        distance(a + 1, b + 1, most - 1),
        distance(a + 1, b, most - 1),
        distance(a, b + 1, most - 1),
        a[0] == b[1] && a[1] == b[0] ? distance(a + 2, b + 2, most - 1) : most,
    };
    return 1 + MIN(MIN(ways[0], ways[1]), MIN(ways[2], ways[3]));
}

const char *text_nearest(const char *word, const GPtrArray *candidates)
{
    for (uint32_t most = 0; most <= 2 && most < strlen(word); most++)
        EACH (const char, candidate, candidates)
            if (distance(word, candidate, most) <= most)
                return candidate;
    return NULL;
}

char *text_fill(const char *template, const char *const *pairs)
{
    GString *out = g_string_new(NULL);
    for (const char *at = template; *at; at++) {
        const char *const *pair = pairs;
        size_t length = *at == '@' ? strcspn(at + 1, "@") : 0;
        while (length && pair[0] && (strncmp(pair[0], at + 1, length) != 0 || pair[0][length]))
            pair += 2;
        if (length && pair[0] && at[length + 1]) {
            g_string_append(out, pair[1]);
            at += length + 1;
        } else {
            g_string_append_c(out, *at);
        }
    }
    return g_string_free(out, FALSE);
}

const char *text_embedded(const char *name)
{
    for (const struct embedded *file = embedded_files; file->name; file++)
        if (same(file->name, name))
            return file->text;
    return NULL;
}

char *text_template(const char *name, const char *const *pairs)
{
    return text_fill(text_embedded(name), pairs);
}
