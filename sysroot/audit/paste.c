#include "audit/paste.h"

enum { LONGEST_MARGIN = 200, LONGEST_CONTROL = 24 };

static const struct {
    const char *pasted, *plain;
} substitutions[] = {
    /* Typography: single quotes, double quotes, a no-break space, and invisible places to break a line. */
    {"\u2018", "'"},
    {"\u2019", "'"},
    {"\u201C", "\""},
    {"\u201D", "\""},
    {"\u00A0", " "},
    {"\u200B", ""},
    {"\u00AD", ""},
    {"\uFEFF", ""},
    {"\t", " "},
    {"\v", "\n"},
    {"\f", "\n"},
    /* HTML. */
    {"&#39;", "'"},
    {"&#039;", "'"},
    {"&#x27;", "'"},
    {"&apos;", "'"},
    {"&quot;", "\""},
    {"&nbsp;", " "},
    {"&gt;", ">"},
    {"&lt;", "<"},
    {"&amp;", "&"},
    {"&#x2F;", "/"},
    {"&#43;", "+"},
    {"<br>", "\n"},
    {"<br/>", "\n"},
    {"<br />", "\n"},
    {"<pre>", " "},
    {"</pre>", " "},
    {"<code>", " "},
    {"</code>", " "},
    {"<p>", " "},
    {"</p>", "\n"},
    /* A string of JSON or Python. */
    {"\\r", ""},
    {"\\n", "\n"},
    {"\\t", " "},
    {"\\u0027", "'"},
    /* Markdown. */
    {"`", " "},
    {"*", " "},
};

/* The length of the arguments and the final letter of a terminal's control sequence, if it is one of `finals`. */
static size_t control_tail(const char *at, const char *finals)
{
    size_t length = 0;
    while (length < LONGEST_CONTROL && (g_ascii_isdigit(at[length]) || at[length] == ';' || at[length] == '?'))
        length++;
    return at[length] && strchr(finals, at[length]) ? length + 1 : 0;
}

static bool starts_with(const char *at, const char *start)
{
    return *at == *start && strncmp(at, start, strlen(start)) == 0;
}

/* The length of a terminal's control sequence, also where a viewer has spelled out or lost the escape; or 0. */
static size_t control_sequence(const char *at)
{
    EACH_STRING (start, LIST("\033[", "^[[", "\\033[", "\\e[", "\\u001b[", "\\x1b[", "\u241B[", "\uFFFD[")) {
        size_t tail = starts_with(at, start) ? control_tail(at + strlen(start), G_CSET_a_2_z G_CSET_A_2_Z) : 0;
        if (tail)
            return strlen(start) + tail;
    }
    size_t tail = *at == '[' && g_ascii_isdigit(at[1]) ? control_tail(at + 1, "mA") : 0;
    return tail ? 1 + tail : 0;
}

/* Appends what the text at `at` stands for, and gives the place after it. */
static const char *append_plain(GString *plain, const char *at)
{
    size_t control = control_sequence(at);
    if (control)
        return at + control;
    for (size_t i = 0; i < G_N_ELEMENTS(substitutions); i++)
        if (starts_with(at, substitutions[i].pasted)) {
            g_string_append(plain, substitutions[i].plain);
            return at + strlen(substitutions[i].pasted);
        }
    bool is_escape = *at == '\\' && g_ascii_ispunct(at[1]);
    if (!is_escape)
        g_string_append_c(plain, *at);
    return at + 1;
}

static char *plain_characters(const char *text)
{
    static const char suspects[] = "\033^\\[&<`*\t\v\f\xC2\xE2\xEF";
    GString *plain = g_string_sized_new(strlen(text));
    for (const char *at = text; *at;) {
        size_t ordinary = strcspn(at, suspects);
        g_string_append_len(plain, at, (gssize)ordinary);
        at = at[ordinary] ? append_plain(plain, at + ordinary) : at + ordinary;
    }
    return g_string_free(plain, FALSE);
}

struct line {
    const char *start, *end; /* without the spaces that end it */
    const char *content;     /* after the signs of quoting */
    const char *next;
    bool ends_in_one_space;
};

/* The first line at or after `at` that says something. At the end of the text it is empty. */
static struct line line_at(const char *at)
{
    for (;;) {
        const char *newline = strchrnul(at, '\n');
        struct line line = {at, newline, at + strspn(at, "> "), *newline ? newline + 1 : newline, false};
        while (line.end > line.content && line.end[-1] == ' ')
            line.end--;
        line.ends_in_one_space = line.end + 1 == newline;
        if (line.content < line.end || !*newline)
            return line;
        at = line.next;
    }
}

/* Whether the log itself may begin with this word, so that it is no margin: a path, or a place in a file. */
static bool is_message(const char *word, size_t length)
{
    bool is_last_or_place = word[length] != ' ' || memchr(word, ':', length);
    for (size_t i = 0; i < length; i++)
        if (word[i] == '\'' || (is_last_or_place && strchr("./", word[i]) && g_ascii_isalpha(word[i + 1])))
            return true;
    return strchr(":),", *word) || g_ascii_strncasecmp(word, "error:", 6) == 0;
}

/* Numbers of any length are alike. */
static bool are_alike(const char *a, const char *b)
{
    while (!strchr(" \n", *a)) {
        size_t digits = strspn(a, G_CSET_DIGITS);
        if (digits ? !g_ascii_isdigit(*b) : *a != *b)
            return false;
        a += MAX(digits, 1);
        b += digits ? strspn(b, G_CSET_DIGITS) : 1;
    }
    return strchr(" \n", *b) != NULL;
}

static const char *next_word(const char *word)
{
    word += strcspn(word, " \n");
    return word + strspn(word, " ");
}

/* How many words two lines begin with alike, up to the last that is not just letters. */
static uint32_t shared_words(const struct line *first, const struct line *second)
{
    uint32_t shared = 0;
    const char *a = first->content;
    const char *b = second->content;
    for (uint32_t count = 1; a < first->end && b < second->end && a - first->start < LONGEST_MARGIN; count++) {
        size_t length = strcspn(a, " \n");
        if (!are_alike(a, b) || is_message(a, length))
            break;
        if (strspn(a, G_CSET_a_2_z G_CSET_A_2_Z) < length)
            shared = count;
        a = next_word(a);
        b = next_word(b);
    }
    return shared;
}

/* Three lines in a row, and what each shares with its neighbours. */
struct window {
    struct line lines[3];
    uint32_t shared[4]; /* between the two lines before the first, and so on to the last two */
};

static void advance(struct window *window)
{
    memmove(window->lines, window->lines + 1, 2 * sizeof *window->lines);
    memmove(window->shared, window->shared + 1, 3 * sizeof *window->shared);
    window->lines[2] = line_at(window->lines[1].next);
    window->shared[3] = shared_words(&window->lines[1], &window->lines[2]);
}

/* Two lines may begin alike by chance, so it takes three to make a margin. */
static const char *after_margin(const struct window *window)
{
    uint32_t words = 0;
    for (size_t i = 0; i < 3; i++)
        words = MAX(words, MIN(window->shared[i], window->shared[i + 1]));
    const char *content = window->lines[0].content;
    for (uint32_t i = 0; i < words; i++)
        content = next_word(content);
    return content;
}

static bool may_be_cut(const struct window *window, ptrdiff_t previous_width)
{
    enum { SLACK = 2 }; /* margins vary by a digit or two */
    ptrdiff_t width = window->lines[0].end - window->lines[0].start;
    ptrdiff_t next_width = window->lines[1].end - window->lines[1].start;
    bool is_longest = width + SLACK >= MAX(previous_width, next_width);
    return (is_longest || width == previous_width || width == next_width) && !window->lines[0].ends_in_one_space;
}

char *paste_undo(const char *text)
{
    char *plain = plain_characters(text);
    char *out = plain;
    struct window window = {.lines[2] = line_at(plain)};
    advance(&window);
    advance(&window);
    window.shared[1] = window.shared[2]; /* a log of two lines can have a margin too */
    ptrdiff_t previous_width = 0;
    for (const struct line *line = window.lines; line->content < line->end; advance(&window)) {
        const char *content = after_margin(&window);
        char ending = may_be_cut(&window, previous_width) ? PASTE_CUT : '\n';
        previous_width = line->end - line->start;
        if (content >= line->end)
            continue;
        memmove(out, content, (size_t)(line->end - content));
        out += line->end - content;
        if (*line->end)
            *out++ = ending;
    }
    *out = '\0';
    return plain;
}
