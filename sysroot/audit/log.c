/* One pass over the words. Bazel's phrases open and close a list; the quoted names in between are its paths, unless a
 * sentence leads up to them. */
#include "audit/log.h"

#include "audit/phrase.h"
#include "base/depfile.h"

enum { MOST_WARNINGS = 20, EXCERPT = 160 };

struct scanner {
    Log *log;
    GStringChunk *names;
    Warnings *warnings;
    GString *name;      /* the span that was joined last */
    const char *mended; /* the first name that a line's end may have changed */

    /* The error that is being read. */
    struct complaint said; /* so far, without paths */
    const char *error_start;
    bool about_headers, explained;

    /* Its list. A log may begin in the middle of one. */
    enum { LIST_ASSUMED, LIST_OPEN, LIST_CLOSED } list;
    struct complaint *listed; /* once it has a path */
    bool has_quoted_paths;
    uint32_t words_in_a_row;
    bool after_sentence;
    const char *doubtful; /* a path after a sentence: it is listed only if the list goes on after it */
    bool doubtful_starts_line;
    struct span last_quoted;
};

static void complaint_free(void *data)
{
    struct complaint *complaint = data;
    g_ptr_array_unref(complaint->paths);
    g_free(complaint);
}

static struct complaint *add_complaint(Log *log, const struct complaint *said)
{
    struct complaint *complaint = g_memdup2(said, sizeof *said);
    complaint->paths = g_ptr_array_new();
    g_ptr_array_add(log->complaints, complaint);
    return complaint;
}

static const char *name_of(struct scanner *scanner, struct span span)
{
    if (!span.start)
        return NULL;
    bool doubtful = span_join(span, scanner->name);
    const char *name = g_string_chunk_insert_const(scanner->names, scanner->name->str);
    if (doubtful && !scanner->mended)
        scanner->mended = name;
    return name;
}

static void warn_of(const struct scanner *scanner, const char *name, const char *doubt)
{
    guint count = scanner->warnings->texts->len;
    if (count < MOST_WARNINGS)
        warnings_add(scanner->warnings, "%s %s", name, doubt);
    else if (count == MOST_WARNINGS)
        warnings_add(scanner->warnings, "more of the log is in doubt: pass Bazel's output as it was written");
}

static bool has_header_suffix(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && g_strv_contains(LIST("h", "hh", "hpp", "hxx", "cuh", "inc", "inl", "ipp", "tcc", "def"), dot + 1);
}

static bool may_be_a_path(const char *name)
{
    return (strchr(name, '/') || has_header_suffix(name)) && !strchr("-@", *name) && !strstr(name, "//:")
        && !g_str_has_prefix(name, "//") && !strstr(name, "://");
}

/* Lists. */

static bool is_after_prose(const struct scanner *scanner)
{
    return scanner->after_sentence || scanner->words_in_a_row > 0;
}

static void forget_prose(struct scanner *scanner)
{
    scanner->after_sentence = false;
    scanner->words_in_a_row = 0;
}

static void add_listed(struct scanner *scanner, const char *path)
{
    if (!scanner->listed)
        scanner->listed = add_complaint(scanner->log, &scanner->said);
    g_ptr_array_add(scanner->listed->paths, (void *)path);
    scanner->explained = true;
}

static void settle_doubtful(struct scanner *scanner, bool list_goes_on)
{
    const char *path = g_steal_pointer(&scanner->doubtful);
    if (!path)
        return;
    bool may_warn = scanner->warnings->texts->len <= MOST_WARNINGS && (scanner->listed || scanner->list == LIST_OPEN);
    if (list_goes_on && !is_after_prose(scanner))
        add_listed(scanner, path);
    else if (may_warn && !(scanner->listed && g_ptr_array_find(scanner->listed->paths, path, NULL)))
        warn_of(scanner, path, "is left out: it stands in a sentence, not in Bazel's list");
}

static void close_list(struct scanner *scanner)
{
    settle_doubtful(scanner, scanner->listed != NULL || scanner->list == LIST_OPEN);
    if (scanner->list == LIST_OPEN && !scanner->listed) {
        const char *subject = scanner->said.rule ? scanner->said.rule : scanner->said.source;
        scanner->log->lacks_list = true;
        scanner->explained = true;
        if (subject)
            warn_of(scanner, subject, "has a complaint without the paths that follow it");
    }
    if (scanner->list == LIST_OPEN)
        scanner->said = (struct complaint){.wording = WORDING_UNDECLARED};
    scanner->list = LIST_CLOSED;
    scanner->listed = NULL;
    scanner->has_quoted_paths = false;
}

/* Each part of the sentence before a list opens it, since any of them may be the first that was pasted. */
static void open_list(struct scanner *scanner)
{
    if (scanner->listed) {
        scanner->after_sentence = true;
        close_list(scanner);
    }
    scanner->doubtful = NULL;
    scanner->list = LIST_OPEN;
    forget_prose(scanner);
}

static void read_quoted(struct scanner *scanner, struct span span, bool starts_line)
{
    scanner->last_quoted = span;
    if (scanner->list == LIST_CLOSED)
        return;
    span_join(span, scanner->name);
    bool is_path = may_be_a_path(scanner->name->str);
    bool is_plain_name = scanner->list == LIST_OPEN && *span.end == '\'' && !is_after_prose(scanner)
        && !scanner->doubtful && !strpbrk(scanner->name->str, ":=");
    if (!is_path && !is_plain_name) {
        scanner->words_in_a_row = 0;
        return;
    }
    settle_doubtful(scanner, true);
    if (is_after_prose(scanner)) {
        scanner->doubtful = name_of(scanner, span);
        scanner->doubtful_starts_line = starts_line;
    } else {
        add_listed(scanner, name_of(scanner, span));
        scanner->has_quoted_paths = true;
    }
    forget_prose(scanner);
}

/* A path that has lost its quotes, or one of them. False if the word is something else. */
static bool read_unquoted(struct scanner *scanner, struct span word)
{
    bool cut_short = *word.start == '\'';
    span_join((struct span){word.start + cut_short, word.end}, scanner->name);
    char *name = scanner->name->str;
    name[strcspn(name, "'")] = '\0';
    bool is_header = has_header_suffix(name) || (*name == '/' && strstr(name, "/include/"));
    if (is_after_prose(scanner) || !may_be_a_path(name) || strchr(name, ':') || !(is_header || cut_short))
        return false;
    if (cut_short || scanner->has_quoted_paths)
        warn_of(scanner, name, "is left out: it lacks a quote, so it may not be whole");
    else
        add_listed(scanner, g_string_chunk_insert_const(scanner->names, name));
    return true;
}

/* Gives the place after a run of letters and digits, or else after one character. */
static const char *read_other(struct scanner *scanner, const char *at, bool starts_word)
{
    if (starts_word && scanner->list == LIST_OPEN && read_unquoted(scanner, span_word(at)))
        return span_word(at).end;
    const char *end = at;
    bool is_letters = true;
    for (; g_ascii_isalnum(*end); end++)
        is_letters &= g_ascii_isalpha(*end);
    /* The two halves of a cut word count once. */
    if (end > at && *end == PASTE_CUT && g_ascii_isalnum(end[1]))
        return end + 1;
    if (starts_word)
        scanner->words_in_a_row = end > at && is_letters && is_blank(*end) ? scanner->words_in_a_row + 1 : 0;
    scanner->after_sentence |= scanner->words_in_a_row >= 2;
    return MAX(end, at + 1);
}

/* Phrases. Each reader gets the text of its phrase, and gives the place to go on from, or NULL if the phrase turns
 * out to be something else. */

typedef const char *phrase_reader(struct scanner *scanner, struct span phrase, enum wording wording);

static void close_error(struct scanner *scanner)
{
    close_list(scanner);
    if (scanner->error_start && scanner->about_headers && !scanner->explained && !scanner->log->unknown) {
        const struct span excerpt = {scanner->error_start,
                                     scanner->error_start + strnlen(scanner->error_start, EXCERPT)};
        span_join(excerpt, scanner->name);
        scanner->log->unknown = g_string_chunk_insert_const(scanner->names, scanner->name->str);
    }
    scanner->error_start = NULL;
    scanner->about_headers = false;
    scanner->explained = false;
}

static const char *read_status(struct scanner *scanner, struct span phrase, enum wording wording)
{
    close_error(scanner);
    scanner->said = (struct complaint){.wording = wording};
    scanner->log->is_bazels = true;
    return phrase.end;
}

/* A compiler's "error:" is a part of Bazel's "ERROR:". */
static const char *read_error(struct scanner *scanner, struct span phrase, enum wording wording)
{
    scanner->log->has_errors = true;
    struct span directory = span_until(phrase.end, "/BUILD");
    bool names_build_file = directory.start && *directory.start == '/';
    if (!names_build_file && *phrase.start == 'e') {
        close_list(scanner);
        return phrase.end;
    }
    read_status(scanner, phrase, wording);
    scanner->error_start = phrase.start;
    struct span file = names_build_file ? span_until(phrase.end, ":") : (struct span){0};
    scanner->said.build_file = name_of(scanner, file);
    return file.start ? file.end : phrase.end;
}

static const char *read_action(struct scanner *scanner, struct span phrase, G_GNUC_UNUSED enum wording wording)
{
    struct span source = span_until(phrase.end, "failed:");
    if (!source.start || scanner->listed)
        return NULL;
    struct span marked = span_until(phrase.end, "[for");
    scanner->said.source = name_of(scanner, marked.start && marked.end < source.end ? marked : source);
    scanner->said.names_action = true;
    return phrase_end(source.end, "failed:");
}

static const char *read_lead_in(struct scanner *scanner, struct span phrase, enum wording wording)
{
    open_list(scanner);
    scanner->said.wording = wording;
    return phrase.end;
}

/* The name that follows a phrase, with or without quotes. `*after` is the place after it. */
static const char *name_after(struct scanner *scanner, struct span phrase, const char **after)
{
    const char *at = skip_blanks(phrase.end);
    struct span quoted = span_quoted(at);
    struct span name = quoted.start ? quoted : span_word(at);
    *after = name.end + (quoted.start != NULL);
    while (!quoted.start && name.end > name.start && strchr(":,.", name.end[-1]))
        name.end--;
    return name.end > name.start ? name_of(scanner, name) : NULL;
}

static const char *read_rule(struct scanner *scanner, struct span phrase, G_GNUC_UNUSED enum wording wording)
{
    const char *after;
    const char *rule = scanner->listed ? NULL : name_after(scanner, phrase, &after);
    if (!rule || !strstr(rule, "//"))
        return NULL;
    scanner->said.rule = rule;
    forget_prose(scanner);
    return after;
}

static const char *read_source(struct scanner *scanner, struct span phrase, enum wording wording)
{
    const char *after;
    const char *source = name_after(scanner, phrase, &after);
    if (wording == WORDING_ABSOLUTE && !phrase_end(after, "includes the following"))
        return NULL;
    read_lead_in(scanner, phrase, wording);
    scanner->said.source = source;
    return after;
}

static const char *read_module(struct scanner *scanner, struct span phrase, G_GNUC_UNUSED enum wording wording)
{
    struct span rule = span_until(phrase.end, "does not");
    if (!rule.start || !strchr("/@", *rule.start))
        return NULL;
    close_list(scanner);
    scanner->said.rule = name_of(scanner, rule);
    return rule.end;
}

static void add_single(struct scanner *scanner, enum wording wording, const char *path)
{
    scanner->doubtful = NULL;
    close_list(scanner);
    scanner->explained = true;
    if (!path) {
        scanner->log->lacks_list = true;
        return;
    }
    struct complaint *complaint = add_complaint(scanner->log, &scanner->said);
    complaint->wording = wording;
    g_ptr_array_add(complaint->paths, (void *)path);
}

static const char *read_path_after(struct scanner *scanner, struct span phrase, enum wording wording)
{
    const char *after;
    const char *path = name_after(scanner, phrase, &after);
    bool is_name = path && (strpbrk(path, "/.") || after[-1] == '\'');
    add_single(scanner, wording, is_name ? path : NULL);
    return is_name ? after : phrase.end;
}

static const char *read_path_before(struct scanner *scanner, struct span phrase, enum wording wording)
{
    struct span path = scanner->last_quoted;
    if (!path.start || skip_blanks(path.end + 1) != phrase.start)
        return NULL;
    add_single(scanner, wording, name_of(scanner, path));
    return phrase.end;
}

/* gcc's wording. clang's has quotes. */
static const char *read_fatal_error(struct scanner *scanner, struct span phrase, enum wording wording)
{
    struct span path = span_until(phrase.end, ": No such file or directory");
    if (!path.start)
        return NULL;
    add_single(scanner, wording, name_of(scanner, path));
    return path.end;
}

static const char *read_topic(struct scanner *scanner, G_GNUC_UNUSED struct span phrase,
                              G_GNUC_UNUSED enum wording wording)
{
    scanner->about_headers = true;
    return NULL;
}

static const struct phrase {
    const char *text;
    phrase_reader *read;
    enum wording wording;
} phrases[] = {
    {"ERROR:", read_error, WORDING_UNDECLARED},
    {"Compiling", read_action, WORDING_UNDECLARED},
    {"in rule", read_rule, WORDING_UNDECLARED},

    {"undeclared inclusion", read_lead_in, WORDING_UNDECLARED},
    {"missing dependency declarations", read_lead_in, WORDING_UNDECLARED},
    {"files included by", read_source, WORDING_UNDECLARED},
    {"absolute path inclusion", read_lead_in, WORDING_ABSOLUTE},
    {"the source file", read_source, WORDING_ABSOLUTE},
    {"files with absolute paths", read_lead_in, WORDING_ABSOLUTE},
    {"paths are in your toolchain", read_lead_in, WORDING_ABSOLUTE},

    {"references a path outside", read_path_before, WORDING_OUTSIDE_ROOT},
    {"module", read_module, WORDING_LAYERING},
    {"depend on a module exporting", read_path_after, WORDING_LAYERING},
    {"private header from outside its module:", read_path_after, WORDING_LAYERING},
    {"missing input file", read_path_after, WORDING_MISSING_INPUT},
    {"fatal error:", read_fatal_error, WORDING_NOT_FOUND},
    {"file not found", read_path_before, WORDING_NOT_FOUND},
    {"is a dangling sym", read_path_before, WORDING_DANGLING},
    {"dangling symlink:", read_path_after, WORDING_DANGLING},

    {"INFO:", read_status, WORDING_UNDECLARED},
    {"FAILED: Build", read_status, WORDING_UNDECLARED},
    {"Loading:", read_status, WORDING_UNDECLARED},
    {"Analyzing:", read_status, WORDING_UNDECLARED},
    {"Target //", read_status, WORDING_UNDECLARED},
    {"Target @", read_status, WORDING_UNDECLARED},
    {"Use --verbose_failures", read_status, WORDING_UNDECLARED},

    {"inclusion", read_topic, WORDING_UNDECLARED},
    {"include path", read_topic, WORDING_UNDECLARED},
    {"header", read_topic, WORDING_UNDECLARED},
    {"dangling", read_topic, WORDING_UNDECLARED},
    {"symlink", read_topic, WORDING_UNDECLARED},
    {"symbolic link", read_topic, WORDING_UNDECLARED},
    {"missing input", read_topic, WORDING_UNDECLARED},
    {"outside of the execution root", read_topic, WORDING_UNDECLARED},
};

static const char *read_phrase(struct scanner *scanner, const char *at)
{
    const int letter = *at | ('a' - 'A');
    for (const struct phrase *phrase = phrases; phrase < phrases + G_N_ELEMENTS(phrases); phrase++) {
        const char *end = (*phrase->text | ('a' - 'A')) == letter ? phrase_end(at, phrase->text) : NULL;
        const char *after = end ? phrase->read(scanner, (struct span){at, end}, phrase->wording) : NULL;
        if (after)
            return after;
    }
    return NULL;
}

/* Reads what starts at `at`, after the character `before`, and gives the place after it. */
static const char *read_next(struct scanner *scanner, const char *at, char before)
{
    if (is_blank(*at))
        return skip_blanks(at);
    bool inside_name = g_ascii_isalnum(before) || strchr("/-_", before);
    struct span quoted = inside_name ? (struct span){0} : span_quoted(at);
    if (quoted.start) {
        read_quoted(scanner, quoted, is_break(before));
        return quoted.end + 1;
    }
    const char *after = g_ascii_isalpha(*at) && !inside_name ? read_phrase(scanner, at) : NULL;
    return after ? after : read_other(scanner, at, is_blank(before));
}

static Log *log_new(void)
{
    Log *log = g_new0(Log, 1);
    log->complaints = g_ptr_array_new_with_free_func(complaint_free);
    return log;
}

Log *log_read(const char *text, GStringChunk *names, Warnings *warnings)
{
    g_autofree char *plain = paste_undo(text);
    g_autoptr(GString) name = g_string_new(NULL);
    struct scanner scanner = {
        .log = log_new(), .names = names, .warnings = warnings, .name = name, .said.wording = WORDING_UNDECLARED};
    for (const char *at = plain; *at;)
        at = read_next(&scanner, at, at == plain ? '\n' : at[-1]);
    settle_doubtful(&scanner, scanner.doubtful_starts_line);
    close_error(&scanner);
    if (scanner.mended && scanner.log->complaints->len)
        warnings_add(warnings, "names that ran over a line's end were joined, such as %s: check any that has a space",
                     scanner.mended);
    return scanner.log;
}

Log *log_of_depfile(const char *text, GStringChunk *names)
{
    Log *log = log_new();
    const struct complaint *all = add_complaint(log, &(struct complaint){.wording = WORDING_DEPFILE});
    g_autoptr(GPtrArray) paths = depfile_prerequisites(text);
    EACH (const char, path, paths)
        g_ptr_array_add(all->paths, g_string_chunk_insert_const(names, path));
    return log;
}

void log_free(Log *log)
{
    g_ptr_array_unref(log->complaints);
    g_free(log);
}
