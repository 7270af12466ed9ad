/* For tests in C that need files: each has an empty directory with a store of its own, and may run a line of bash with
 * the functions of helpers.sh. Anything longer is a file in tests/cases. */
#pragma once

#include "base/files.h"

#include <criterion/criterion.h>

void enter_directory(void);
void leave_directory(void);
/* Test(suite, name, IN_DIRECTORY) */
#define IN_DIRECTORY .init = enter_directory, .fini = leave_directory

/* Fails the test unless the line succeeds. */
void shell(const char *line);

/* Runs one file of tests/cases, and passes, fails or is skipped as it does. */
void run_case(const char *file);
