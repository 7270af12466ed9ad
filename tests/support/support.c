#include "support.h"

#include "base/path.h"
#include "base/process.h"

static char directory[PATH_MAX];
static struct outcome latest;

void enter_directory(void)
{
    const char *scratch = g_getenv("SCRATCH");
    cr_assert(scratch, "run the tests with `make test`");
    g_snprintf(directory, sizeof directory, "%s/XXXXXX", scratch);
    cr_assert(g_mkdtemp(directory) && chmod(directory, 0755) == 0 && chdir(directory) == 0);
    umask(022);
}

void leave_directory(void)
{
    shell("finish");
    outcome_clear(&latest);
    remove_tree(directory);
}

int shell(const char *script)
{
    g_autoptr(GPtrArray) environment = strings_new();
    strings_addf(environment, "PATH=%s/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:%s", g_getenv("SCRATCH"),
                 g_getenv("PATH"));
    strings_addf(environment, "HERE=%s", directory);
    strings_addf(environment, "HOME=%s", directory);
    strings_addf(environment, "GPUROOT_STORE=%s/.store", directory);
    strings_addf(environment, "BASH_ENV=%s/tests/support/helpers.sh", g_getenv("REPOSITORY"));
    EACH_STRING (
        name,
        LIST("REPOSITORY", "TOOLS", "SCRATCH", "CUDA", "G_SLICE", "ASAN_OPTIONS", "UBSAN_OPTIONS", "LD_LIBRARY_PATH"))
        if (g_getenv(name))
            strings_addf(environment, "%s=%s", name, g_getenv(name));
    AUTO_ERROR struct error err = {0};
    const struct command command = {
        .argv = LIST("/bin/bash", "--norc", "-c", script), .environment = strings_vector(environment), .capture = true};
    cr_assert(process_run(&command, &latest, &err), "%s", err.message);
    return latest.status;
}

const char *last_output(void)
{
    return latest.output;
}

static const char *end_of_output(void)
{
    size_t length = strlen(latest.output);
    return latest.output + (length > 3000 ? length - 3000 : 0);
}

/* Criterion's own message must be short and valid JSON, so the details go to stderr. */
static void report(const char *file, int line, const char *script, const char *expected)
{
    g_printerr("\n%s:%d: expected %s\n--- script:\n%s\n--- status %d, output:\n%s\n", file, line, expected, script,
               latest.status, end_of_output());
    cr_assert_fail("%s:%d", file, line);
}

void check_script(const char *file, int line, int status, const char *script, const char *const *texts)
{
    char expected[32];
    g_snprintf(expected, sizeof expected, "status %d", status);
    if (shell(script) != status)
        report(file, line, script, expected);
    EACH_STRING (text, texts)
        if (!strstr(latest.output, text))
            report(file, line, script, text);
}

void check_prints(const char *file, int line, const char *script, const char *expected)
{
    if (shell(script) != 0 || !same(g_strstrip(latest.output), expected))
        report(file, line, script, expected);
}

void lay_out(const char *description)
{
    g_autofree char *script = g_strdup_printf("lay_out <<'END'\n%s\nEND", description);
    ok(script);
}

void need(const char *what, const char *script)
{
    if (shell(script) == 0)
        return;
    cr_assert(!same(g_getenv("CI"), "true"), "CI lacks %s", what);
    cr_skip_test("needs %s", what);
}

void need_cuda(void)
{
    need("CUDA with NCCL and cuDNN in $CUDA",
         "test -x $CUDA/bin/nvcc -a -f $CUDA/include/nccl.h -a -f $CUDA/include/cudnn.h");
}

void need_rocm(void)
{
    need("Debian's hipcc and librocprim-dev", "test -x /usr/bin/hipcc -a -d /usr/include/rocprim");
}

void need_bazel(int major)
{
    g_autofree char *what = g_strdup_printf("Bazel %d", major);
    g_autofree char *script = g_strdup_printf("test -x $TOOLS/bazel%d/bin/bazel-real || { ! grep -qa BAZELISK "
                                              "\"$(command -v bazel)\" && bazel --version | grep ' %d\\.'; }",
                                              major, major);
    need(what, script);
}
