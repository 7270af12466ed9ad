/* Failures of a compiler whose cause is known, and is not what its words suggest. */
#pragma once

struct clash {
    const char *pattern; /* of the compiler's output */
    const char *what, *way_out;
};

/* The clash that `output` shows, or NULL. */
const struct clash *clash_shown_by(const char *output);
