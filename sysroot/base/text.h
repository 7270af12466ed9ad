/* Text that comes from users, and text that is made from templates. */
#pragma once

#include "base/error.h"
#include "base/list.h"

/* A text file as UTF-8 with no byte-order mark and with "\n" for every kind of line end. */
char *text_read(const char *path, uint64_t limit, struct error *err);
/* `text` as valid UTF-8 with control characters spelled out, so that it cannot act on a terminal. */
char *text_printable(const char *text, bool keep_lines);
/* `text` as one word of a shell script. */
char *text_shell_word(const char *text);
/* The groups of the first match of a Perl-style pattern (^ and $ match at lines), joined by dots; or NULL. */
char *text_find(const char *text, const char *pattern);
bool text_matches(const char *text, const char *pattern);
/* The candidate that `word` is most likely a misspelling of, or NULL. */
const char *text_nearest(const char *word, const GPtrArray *candidates);

/* Replaces each @name@ that `pairs` (name, value, ..., NULL) defines. Values are not scanned again. */
char *text_fill(const char *template, const char *const *pairs);

/* The files of manifests/ and the templates, compiled into the program under their base names. */
struct embedded {
    const char *name;
    const char *text;
};
extern const struct embedded embedded_files[];
const char *text_embedded(const char *name);
/* text_fill() of an embedded file. */
char *text_template(const char *name, const char *const *pairs);
