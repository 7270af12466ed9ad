/* A diagnosis in words: the cause, and a fix with the reader's own names in it. */
#pragma once

#include "manifest/manifest.h"

enum trouble {
    TROUBLE_NONE,
    TROUBLE_TOOLKIT,
    TROUBLE_SECOND_SPELLING,
    TROUBLE_RESOLVED_LINK,
    TROUBLE_SYSTEM,
    TROUBLE_COMPILER,
    TROUBLE_STALE,
    TROUBLE_OWN,
    TROUBLE_OWN_BY_ABSOLUTE_PATH,
    TROUBLE_OWN_REPOSITORY,
    TROUBLE_OTHER_REPOSITORY,
    TROUBLE_STRAY,
    TROUBLE_LAYERING,
    TROUBLE_MISSING_INPUT,
    TROUBLE_NOT_FOUND,
    TROUBLE_DANGLING,
};

/* Only what the words will name is set, so that headers with one explanation have equal diagnoses. */
struct diagnosis {
    enum trouble trouble;
    const char *toolkit;
    const char *subject; /* a link, a repository or a compiler's directory */
    const char *root;    /* of the toolkit */
    const char *rule, *workspace;
};

struct explanation {
    const char *cause;
    char *detail;
    char *fix; /* a line that starts with two spaces is a command */
};

/* The sysroot that the build should be using. */
struct intended {
    const Manifest *manifest; /* NULL, like the others, if there is none */
    const char *name;         /* as the user gave it */
    const char *tree;
};

struct explanation *explanation_new(const struct diagnosis *diagnosis, const struct intended *sysroot);
void explanation_free(void *explanation);
