#include "sandbox/sandbox.h"

#include "base/staging.h"
#include "base/text.h"
#include "emit/environment.h"
#include "manifest/tree.h"
#include "sandbox/view.h"

#include <fnmatch.h>

const char *const sandbox_kind_names[] = {"auto", "bwrap", "landlock", "none", NULL};

struct sandbox {
    enum sandbox_kind kind;
    enum { NETWORK_NONE, NETWORK_ASKED, NETWORK_UNAVOIDABLE } network;
    const Manifest *manifest;
    struct staging scratch;
    char *tree;  /* as given, with links resolved */
    char *whole; /* that, or the one with the borrowed toolchain */
    char *work;
    const char *work_inside; /* in a kind that can move things */
    GHashTable *borrowed;    /* may be NULL */
    GPtrArray *view, *passed;
};

static bool refuse_work(const Sandbox *sandbox, struct error *err)
{
    return fail(err, sandbox->work, "the current directory cannot keep its path: the tree has its own %s",
                sandbox->work_inside)
        || hint(err, "work in another directory, or leave out --keep-path");
}

/* Shown read-only, a squashfs image's empty /home would be in the way of a bind. */
static bool is_unlisted_mount_point(const Sandbox *sandbox, const char *path)
{
    if (!g_strv_contains(tree_mount_points, path) || g_hash_table_contains(sandbox->manifest->directories, path))
        return false;
    g_autofree char *outside = path_join(sandbox->whole, path);
    return !sandbox->borrowed || g_file_test(outside, G_FILE_TEST_IS_SYMLINK);
}

/* Nothing can be mounted inside a read-only directory, so one that lies above the work directory, or above anything
 * in the view so far, is shown piecemeal. */
static bool expose_tree(Sandbox *sandbox, const char *directory, struct error *err)
{
    g_autofree char *outside = g_strconcat(sandbox->whole, directory, NULL);
    g_autoptr(GPtrArray) names = directory_list(outside, err);
    if (!names)
        return false;
    EACH (const char, name, names) {
        g_autofree char *source = path_join(outside, name);
        g_autofree char *target = g_strconcat(directory, "/", name, NULL);
        if (g_strv_contains(LIST("/dev", "/proc", "/tmp", "/work"), target))
            continue;
        if (is_unlisted_mount_point(sandbox, target + 1))
            continue;
        if (same(target, sandbox->work_inside))
            return refuse_work(sandbox, err);
        if (!path_below(sandbox->work_inside, target) && !(view_has(sandbox->view, target) && is_directory(source)))
            view_expose(sandbox->view, source, target, ACCESS_READ);
        else if (!expose_tree(sandbox, target, err))
            return false;
    }
    return true;
}

static bool expose_bind(Sandbox *sandbox, const char *given, struct error *err)
{
    bool writable = g_str_has_suffix(given, ":rw");
    g_autofree char *named = g_strndup(given, strlen(given) - (writable || g_str_has_suffix(given, ":ro") ? 3 : 0));
    g_autofree char *path = path_absolute(named);
    if (access(path, F_OK) != 0)
        return fail_errno(err, named, "cannot bind %s", named) || hint(err, "write --bind DIR or --bind DIR:rw");
    view_expose(sandbox->view, path, path, writable ? ACCESS_WRITE : ACCESS_READ);
    return true;
}

static char *scratch_path(const Sandbox *sandbox, const char *name)
{
    return path_join(sandbox->scratch.directory, name);
}

/* MPI and NCCL look up the machine's own name. */
static bool expose_names(Sandbox *sandbox, struct error *err)
{
    if (sandbox->network == NETWORK_ASKED) {
        EACH_STRING (path, LIST("/etc/hosts", "/etc/resolv.conf"))
            if (is_file(path))
                view_expose(sandbox->view, path, path, ACCESS_READ);
        return true;
    }
    g_autofree char *path = scratch_path(sandbox, "hosts");
    g_autofree char *text = g_strdup_printf("127.0.0.1 localhost gpuroot %s\n", g_get_host_name());
    view_expose(sandbox->view, path, "/etc/hosts", ACCESS_READ);
    return file_write(path, text, strlen(text), 0644, err);
}

static bool expose_devices(Sandbox *sandbox, const GPtrArray *devices, struct error *err)
{
    EACH_STRING (device, strings_vector(devices)) {
        g_autofree char *path = path_absolute(device);
        if (access(path, F_OK) != 0)
            return fail_errno(err, device, "cannot pass in the device %s", device);
        gpu_expose_device(sandbox->view, path);
    }
    return true;
}

static bool build_view(Sandbox *sandbox, const struct sandbox_options *options, struct error *err)
{
    g_autofree char *links = scratch_path(sandbox, "driver");
    g_autofree char *tmp = scratch_path(sandbox, "tmp");
    sandbox->work = options->work ? path_absolute(options->work) : scratch_path(sandbox, "work");
    if (!directory_create(links, err) || !directory_create(tmp, err) || !directory_create(sandbox->work, err))
        return false;

    sandbox->work_inside = options->keep_path ? sandbox->work : "/work";
    if (same(sandbox->work_inside, "/"))
        return refuse_work(sandbox, err);

    bool closed = manifest_is_closed(sandbox->manifest);
    sandbox->whole = closed ? g_strdup(sandbox->tree) : scratch_path(sandbox, "tree");
    if (!closed) {
        sandbox->borrowed = options->borrow(sandbox->tree, sandbox->manifest, options->host_cxx, sandbox->whole, err);
        if (!sandbox->borrowed)
            return false;
    }
    if (!gpu_expose(sandbox->view, sandbox->manifest, links, err) || !expose_devices(sandbox, options->devices, err)
        || !expose_names(sandbox, err) || !expose_tree(sandbox, "", err))
        return false;
    view_expose(sandbox->view, tmp, "/tmp", ACCESS_WRITE);
    EACH_STRING (bind, strings_vector(options->binds))
        if (!expose_bind(sandbox, bind, err))
            return false;
    view_expose(sandbox->view, sandbox->work, sandbox->work_inside, ACCESS_WRITE);
    view_sort(sandbox->view);
    return true;
}

static void pass_matching(Sandbox *sandbox, const char *pattern)
{
    EACH_STRING (assignment, environ) {
        g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
        if (assignment[strlen(name)] && fnmatch(pattern, name, 0) == 0)
            strings_add_once(sandbox->passed, assignment);
    }
}

static bool collect_passed(Sandbox *sandbox, const GPtrArray *given, struct error *err)
{
    EACH_STRING (
        pattern,
        LIST("*_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "GPU_DEVICE_ORDINAL", "HSA_OVERRIDE_GFX_VERSION", "TERM"))
        pass_matching(sandbox, pattern);
    EACH_STRING (item, strings_vector(given)) {
        if (!*item || *item == '=')
            return fail(err, NULL, "--env \"%s\" names no variable", item)
                || hint(err, "write --env NAME or --env NAME=VALUE");
        if (strchr(item, '='))
            strings_add(sandbox->passed, item);
        else
            pass_matching(sandbox, item);
    }
    return true;
}

static const char *root_inside(const Sandbox *sandbox)
{
    return sandbox->kind == SANDBOX_BWRAP ? "" : sandbox->whole;
}

static char **environment_inside(const Sandbox *sandbox)
{
    const char *root = root_inside(sandbox);
    bool moved = sandbox->kind == SANDBOX_BWRAP;
    g_autofree char *driver = moved ? g_strdup(DRIVER_TARGET) : scratch_path(sandbox, "driver");
    g_autofree char *tmp = moved ? g_strdup("/tmp") : scratch_path(sandbox, "tmp");
    g_autoptr(GPtrArray) settings = environment_alone(sandbox->manifest, root);
    char **environment = g_environ_setenv(NULL, "LD_LIBRARY_PATH", driver, TRUE);
    environment = environment_apply(environment, settings);
    EACH_STRING (name, LIST("HOME", "TMPDIR"))
        environment = g_environ_setenv(environment, name, tmp, TRUE);
    EACH (const char, assignment, sandbox->passed) {
        g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
        /* A library path of the user's goes before the tree's and the driver's, not in their place. */
        const char *rest = same(parts[0], "LD_LIBRARY_PATH") ? g_environ_getenv(environment, parts[0]) : NULL;
        g_autofree char *value = g_strjoin(":", parts[1], rest, NULL);
        environment = g_environ_setenv(environment, parts[0], value, TRUE);
    }
    return environment;
}

static bool run_confined(const Sandbox *sandbox, const struct command *command, struct outcome *outcome,
                         struct error *err)
{
    if (sandbox->kind == SANDBOX_BWRAP)
        return bwrap_run(sandbox->view, sandbox->work_inside, sandbox->network != NETWORK_NONE, command, outcome, err);
    if (sandbox->kind == SANDBOX_LANDLOCK)
        return landlock_run(sandbox->view, sandbox->network == NETWORK_ASKED, command, outcome, err);
    return process_run(command, outcome, err);
}

/* A sandbox that fails to start exits like any program. So a shell inside first says that it is there, and then also
 * gives 126 and 127 their usual meanings. */
static bool launch(const Sandbox *sandbox, struct command command, struct outcome *outcome, bool *started,
                   struct error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return fail_errno(err, NULL, "cannot create a pipe");
    AUTO_CLOSE int reading = ends[0];
    AUTO_CLOSE int writing = ends[1];
    const char *script =
        command.stderr_aside ? "echo >&3 && exec \"$@\" 3>&- 2>&4 4>&-" : "echo >&3 && exec \"$@\" 3>&-";
    g_autoptr(GPtrArray) words = strings_of(LIST("/bin/sh", "-c", script, "gpuroot"));
    strings_add_all(words, command.argv);

    g_auto(GStrv) environment = environment_inside(sandbox);
    command.argv = strings_vector(words);
    command.environment = (const char *const *)environment;
    command.directory = sandbox->work;
    command.extra_fd = writing;
    bool ended = run_confined(sandbox, &command, outcome, err);
    char sign;
    *started = read(reading, &sign, 1) == 1;
    return ended;
}

bool sandbox_run(const Sandbox *sandbox, const char *const *argv, bool capture, struct outcome *outcome,
                 struct error *err)
{
    bool started = false;
    if (!launch(sandbox, (struct command){.argv = argv, .capture = capture}, outcome, &started, err))
        return false;
    bool explained = outcome->output && *outcome->output;
    return started || fail(err, NULL, "%s", explained ? g_strchomp(outcome->output) : "the sandbox did not start");
}

static bool try_kind(Sandbox *sandbox, enum sandbox_kind kind, GPtrArray *reasons)
{
    AUTO_ERROR struct error why = {0};
    AUTO_OUTCOME struct outcome outcome = {0};
    sandbox->kind = kind;
    if (sandbox_run(sandbox, LIST("/bin/sh", "-c", ":"), true, &outcome, &why))
        return true;
    strings_add(reasons, why.message);
    return false;
}

static bool choose_kind(Sandbox *sandbox, enum sandbox_kind wanted, struct error *err)
{
    g_autoptr(GPtrArray) reasons = strings_new();
    if (try_kind(sandbox, wanted == SANDBOX_AUTO ? SANDBOX_BWRAP : wanted, reasons))
        return true;
    /* gVisor has namespaces, but cannot set up a new one's loopback. */
    if (sandbox->network == NETWORK_NONE && text_matches(reasons->pdata[0], "bwrap: loopback: ")) {
        sandbox->network = NETWORK_UNAVOIDABLE;
        if (try_kind(sandbox, SANDBOX_BWRAP, reasons))
            return true;
    }
    /* A bind that bubblewrap cannot make is no reason to settle for less. */
    bool bad_bind = text_matches(reasons->pdata[0], "Can't (?:mkdir|create file|bind mount|find source)");
    if (wanted == SANDBOX_AUTO && !bad_bind && try_kind(sandbox, SANDBOX_LANDLOCK, reasons))
        return true;
    g_autofree char *all = strings_join(reasons, "; ");
    if (bad_bind)
        return fail(err, NULL, "cannot set up the sandbox: %s", all)
            || hint(err, "a --bind directory cannot lie inside one of the tree's, such as /usr");
    return fail(err, NULL, "no sandbox works here: %s", all)
        || hint(err,
                "install bubblewrap and allow user namespaces (Ubuntu: sysctl "
                "kernel.apparmor_restrict_unprivileged_userns=0; Docker: --security-opt seccomp=unconfined), or "
                "use Linux 5.13 or later with Landlock on; --sandbox none runs unconfined");
}

static Sandbox *prepare(const char *root, const Manifest *manifest, const struct sandbox_options *options,
                        struct error *err)
{
    if (!manifest_check_platform(manifest, root, err))
        return NULL;
    g_autoptr(Sandbox) sandbox = g_new(Sandbox, 1);
    *sandbox = (Sandbox){.manifest = manifest, .tree = path_real(root), .view = view_new(), .passed = strings_new()};
    sandbox->network = options->network ? NETWORK_ASKED : NETWORK_NONE;
    if (!sandbox->tree)
        return null_after(fail_errno(err, root, "cannot read %s", root));
    return staging_begin(&sandbox->scratch, g_get_tmp_dir(), err) && collect_passed(sandbox, options->passed, err)
            && build_view(sandbox, options, err)
        ? g_steal_pointer(&sandbox)
        : NULL;
}

Sandbox *sandbox_open(const char *root, const Manifest *manifest, const struct sandbox_options *options,
                      struct error *err)
{
    g_autoptr(Sandbox) sandbox = prepare(root, manifest, options, err);
    return sandbox && choose_kind(sandbox, options->kind, err) ? g_steal_pointer(&sandbox) : NULL;
}

bool sandbox_run_once(const char *root, const Manifest *manifest, const struct sandbox_options *options,
                      const char *const *argv, weakness_fn *report, struct outcome *outcome, struct error *err)
{
    g_autoptr(Sandbox) sandbox = prepare(root, manifest, options, err);
    if (!sandbox)
        return false;
    if (options->kind == SANDBOX_AUTO || options->kind == SANDBOX_BWRAP) {
        AUTO_ERROR struct error why = {0};
        bool started = false;
        sandbox->kind = SANDBOX_BWRAP;
        bool ended = launch(sandbox, (struct command){.argv = argv, .stderr_aside = true}, outcome, &started, &why);
        if (started) {
            error_move(err, &why);
            return ended;
        }
    }
    if (!work_may_continue(err) || !choose_kind(sandbox, options->kind, err))
        return false;
    if (sandbox->kind != SANDBOX_BWRAP || sandbox->network == NETWORK_UNAVOIDABLE)
        report(sandbox_description(sandbox));
    return sandbox_run(sandbox, argv, false, outcome, err);
}

void sandbox_close(Sandbox *sandbox)
{
    staging_clear(&sandbox->scratch);
    g_free(sandbox->tree);
    g_free(sandbox->whole);
    g_free(sandbox->work);
    g_clear_pointer(&sandbox->borrowed, g_hash_table_unref);
    g_ptr_array_unref(sandbox->view);
    g_ptr_array_unref(sandbox->passed);
    g_free(sandbox);
}

enum sandbox_kind sandbox_kind(const Sandbox *sandbox)
{
    return sandbox->kind;
}

const char *sandbox_description(const Sandbox *sandbox)
{
    if (sandbox->kind == SANDBOX_BWRAP && sandbox->network == NETWORK_UNAVOIDABLE)
        return "bubblewrap, with the machine's network: it cannot be shut off here";
    if (sandbox->kind == SANDBOX_BWRAP)
        return "bubblewrap";
    return sandbox->kind == SANDBOX_LANDLOCK ? "Landlock, the weaker sandbox: the host's sh and glibc are in use"
                                             : "NO sandbox: the host's files were within reach";
}

const char *sandbox_work(const Sandbox *sandbox)
{
    return sandbox->work;
}

char *sandbox_path(const Sandbox *sandbox, const char *path)
{
    return g_strconcat(root_inside(sandbox), "/", path, NULL);
}

char *sandbox_tree_path(const Sandbox *sandbox, const char *spelled)
{
    g_autofree char *absolute = g_canonicalize_filename(spelled, "/");
    const char *start = absolute + (g_str_has_prefix(absolute, "//") ? 1 : 0);
    EACH_STRING (root, sandbox->kind == SANDBOX_BWRAP ? LIST("/") : LIST(sandbox->whole, sandbox->tree)) {
        const char *path = path_below(start, root);
        if (path
            && (manifest_find(sandbox->manifest, path)
                || (sandbox->borrowed && g_hash_table_contains(sandbox->borrowed, path))))
            return g_strdup(path);
    }
    return NULL;
}
