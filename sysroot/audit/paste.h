/* Undoes what terminals, build servers, web pages and mail do to a log on its way here. */
#pragma once

#include "base/base.h"

/* Stands for the end of a line that was as long as those around it, where a word may have been cut in two. */
#define PASTE_CUT '\v'

/* `text` with plain quotes and spaces, and without colours, markup, blank lines or the margin that lines share (a
 * timestamp, the name of a step, "> "). A line ends in PASTE_CUT or in a newline. */
char *paste_undo(const char *text);
