/* The state of one pass over a log, and the part of it that tells the paths of a list from other words. */
#pragma once

#include "audit/log.h"
#include "audit/phrase.h"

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

struct complaint *add_complaint(Log *log, const struct complaint *said);
const char *name_of(struct scanner *scanner, struct span span);
void forget_prose(struct scanner *scanner);
void settle_doubtful(struct scanner *scanner, bool list_goes_on);
void close_list(struct scanner *scanner);
void open_list(struct scanner *scanner);
void read_quoted(struct scanner *scanner, struct span span, bool starts_line);
const char *read_other(struct scanner *scanner, const char *at, bool starts_word);
bool has_header_suffix(const char *name);
