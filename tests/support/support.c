#include "support.h"

#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#define SKIPPED 77

static char directory[PATH_MAX];

static char *repository_path(const char *path)
{
    const char *repository = g_getenv("REPOSITORY");
    cr_assert(repository, "run the tests with `make test`");
    return path_join(repository, path);
}

void enter_directory(void)
{
    cr_assert(g_getenv("SCRATCH"), "run the tests with `make test`");
    g_snprintf(directory, sizeof directory, "%s/XXXXXX", g_getenv("SCRATCH"));
    cr_assert(g_mkdtemp(directory));
    cr_assert(chdir(directory) == 0);
    g_setenv("GPUROOT_STORE", ".store", TRUE);
    umask(022);
}

void leave_directory(void)
{
    remove_tree(directory);
}

static void run(const char *const *argv, struct outcome *outcome)
{
    AUTO_ERROR struct error err = {0};
    g_auto(GStrv) environment = g_get_environ();
    const struct command command = {.argv = argv, .environment = (const char *const *)environment, .capture = true};
    cr_assert(process_run(&command, outcome, &err), "%s", err.message);
}

/* Criterion's own message must be short and valid JSON, so the output goes to stderr. */
static void expect_success(const char *what, const struct outcome *outcome)
{
    if (outcome->status == 0)
        return;
    size_t length = strlen(outcome->output);
    g_printerr("\n--- %s\n%s\n", what, outcome->output + length - MIN(length, 4000));
    cr_assert_fail("status %d", outcome->status);
}

void shell(const char *line)
{
    g_autofree char *isolate = repository_path("tests/support/isolate");
    g_autofree char *helpers = repository_path("tests/support/helpers.sh");
    g_autofree char *start_up = g_strconcat("BASH_ENV=", helpers, NULL);
    AUTO_OUTCOME struct outcome outcome = {0};
    run(LIST(isolate, directory, start_up, "bash", "--norc", "-c", line), &outcome);
    expect_success(line, &outcome);
}

void run_case(const char *file)
{
    static char reason[256]; /* skipping does not return, so nothing may be left to free */
    {
        g_autofree char *path = repository_path(file);
        AUTO_OUTCOME struct outcome outcome = {0};
        run(LIST(path), &outcome);
        g_autofree char *needs = text_find(outcome.output, "^(needs .*)\\n\\z");
        if (outcome.status != SKIPPED || !needs) {
            expect_success(file, &outcome);
            return;
        }
        g_strlcpy(reason, needs, sizeof reason);
    }
    cr_skip_test("%s", reason);
}
