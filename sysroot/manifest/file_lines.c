#include "manifest/file_lines.h"

#define OPENING "\n \"files\": [\n"
#define CLOSING "\n ]"
#define MOST_DIGITS 18U
#define MOST_LINE_BYTES (64 * KIB)

/* Little follows the list, so it is looked for from the end. */
static const char *last_closing(const char *start, const char *end)
{
    const char *at = end;
    while ((at = memrchr(start, '\n', (size_t)(at - start))))
        if ((size_t)(end - at) >= strlen(CLOSING) && memcmp(at, CLOSING, strlen(CLOSING)) == 0)
            return at;
    return NULL;
}

bool file_lines_find(struct file_lines *lines, const char *data, size_t size)
{
    const char *opening = size ? memmem(data, size, OPENING, strlen(OPENING)) : NULL;
    const char *first = opening ? opening + strlen(OPENING) : NULL;
    const char *closing = first ? last_closing(first, data + size) : NULL;
    if (!closing)
        return false;
    *lines = (struct file_lines){first - strlen("[\n"), closing + strlen(CLOSING), first, .line = g_string_new(NULL)};
    return true;
}

static bool skip(char **at, const char *literal)
{
    size_t length = strlen(literal);
    bool found = strncmp(*at, literal, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* Printable ASCII with no escape, whose closing quote becomes its NUL. */
static bool take_text(char **at, const char **text)
{
    char *end = *at;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end != '"')
        return false;
    *end = '\0';
    *text = *at;
    *at = end + 1;
    return true;
}

static bool take_number(char **at, json_int_t *number)
{
    size_t digits = strspn(*at, G_CSET_DIGITS);
    if (digits == 0 || digits > MOST_DIGITS || (digits > 1 && **at == '0'))
        return false;
    *number = g_ascii_strtoll(*at, at, 10);
    return true;
}

static bool read_plain(char *at, struct file_line *entry)
{
    *entry = (struct file_line){0};
    if (!skip(&at, "  {\"component\": \"") || !take_text(&at, &entry->component))
        return false;
    entry->executable = skip(&at, ", \"executable\": true");
    if (!entry->executable && !skip(&at, ", \"executable\": false"))
        return false;
    if (skip(&at, ", \"mtime\": ") && !take_number(&at, &entry->time))
        return false;
    if (skip(&at, ", \"part\": \"") && !take_text(&at, &entry->part))
        return false;
    return skip(&at, ", \"path\": \"") && take_text(&at, &entry->path) && skip(&at, ", \"sha256\": \"")
        && take_text(&at, &entry->sha256) && skip(&at, ", \"size\": ") && take_number(&at, &entry->size)
        && same(at, "}");
}

bool file_line_unpack(json_t *item, struct file_line *entry, json_error_t *why)
{
    *entry = (struct file_line){0};
    return json_unpack_ex(item, why, 0, "{s:s, s:s, s:s, s:I, s:b, s?I, s?s}", "path", &entry->path, "component",
                          &entry->component, "sha256", &entry->sha256, "size", &entry->size, "executable",
                          &entry->executable, "mtime", &entry->time, "part", &entry->part)
        == 0;
}

bool file_lines_ended(const struct file_lines *lines)
{
    return lines->next > lines->end - strlen(CLOSING);
}

bool file_lines_next(struct file_lines *lines, struct file_line *entry)
{
    if (file_lines_ended(lines))
        return false;
    const char *start = lines->next;
    const char *end = memchr(start, '\n', (size_t)(lines->end - start));
    bool is_last = end == lines->end - strlen(CLOSING);
    if (!is_last && (end == start || end[-1] != ','))
        return false;
    size_t length = (size_t)(end - start) - !is_last;
    if (length > MOST_LINE_BYTES || memchr(start, '\0', length))
        return false;

    g_string_append_len(g_string_truncate(lines->line, 0), start, (gssize)length);
    if (!read_plain(lines->line->str, entry)) {
        json_decref(lines->parsed);
        lines->parsed = json_loadb(start, length, JSON_REJECT_DUPLICATES, NULL);
        if (!file_line_unpack(lines->parsed, entry, NULL))
            return false;
    }
    lines->next = end + 1;
    return true;
}

void file_lines_clear(struct file_lines *lines)
{
    if (lines->line)
        g_string_free(lines->line, TRUE);
    json_decref(lines->parsed);
}
