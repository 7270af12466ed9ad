/* Tests run the real program through bash, each in an empty directory with a store of its own. Scripts stop at the
 * first failing command, and have the functions of helpers.sh. */
#pragma once

#include "base/files.h"

#include <criterion/criterion.h>

void enter_directory(void);
void leave_directory(void);
#define SUITE(name) TestSuite(name, .init = enter_directory, .fini = leave_directory)

/* Runs a script, and gives its status. What it printed stays in last_output() until the next one. */
int shell(const char *script);
const char *last_output(void);

void check_script(const char *file, int line, int status, const char *script, const char *const *texts);
void check_prints(const char *file, int line, const char *script, const char *expected);
/* The script succeeds, and its output holds each of the texts. */
#define ok(script, ...) check_script(__FILE__, __LINE__, 0, script, LIST("", ##__VA_ARGS__))
/* The script ends with this status, and its output holds each of the texts. */
#define fails(status, script, ...) check_script(__FILE__, __LINE__, status, script, LIST("", ##__VA_ARGS__))
/* The script succeeds and prints exactly this, but for white space at the ends. */
#define prints(script, expected) check_prints(__FILE__, __LINE__, script, expected)

/* Makes the tree that these lines describe:
 *     file    PATH [TEXT]
 *     program PATH [TEXT]            executable, after a #! line
 *     library PATH SONAME [NEEDED]...
 *     link    PATH -> TARGET
 *     dir     PATH
 *     cuda    PATH                   the least that counts as CUDA 13.0, flat */
void lay_out(const char *description);

/* Skips the test unless the script succeeds; in CI, fails it. */
void need(const char *what, const char *script);
void need_cuda(void);
void need_rocm(void);
void need_bazel(int major);
