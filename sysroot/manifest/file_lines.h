/* A manifest's list of files, read in the very form in which gpuroot writes it. Building JSON values for that list
 * costs several times all else that `run` does, and most of a large build's memory. A list in any other form is left to
 * Jansson, and so is a line with an escape. */
#pragma once

#include "base/base.h"

#include <jansson.h>

/* An entry as it is spelled, not yet checked. */
struct file_line {
    const char *path, *component, *sha256;
    const char *part; /* may be NULL */
    json_int_t size, time;
    int executable;
};

struct file_lines {
    const char *start, *end; /* of the whole list, with its brackets */
    const char *next;
    GString *line;
    json_t *parsed;
};

/* False if `data` has no list of files with one to a line. */
bool file_lines_find(struct file_lines *lines, const char *data, size_t size);
/* False at the end, and at a line that is no entry. `entry` lasts until the next call. */
bool file_lines_next(struct file_lines *lines, struct file_line *entry);
bool file_lines_ended(const struct file_lines *lines);
void file_lines_clear(struct file_lines *lines);
#define AUTO_FILE_LINES __attribute__((cleanup(file_lines_clear)))

/* The same from a parsed entry, as long as that lasts. */
bool file_line_unpack(json_t *item, struct file_line *entry, json_error_t *why);
