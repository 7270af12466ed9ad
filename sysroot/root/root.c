#include "root/root.h"

#include "base/loader.h"
#include "base/text.h"

struct root {
    char *top; /* "" for this machine's */
    struct confinement inside;
    const struct platform *platform;
    GStrv environment;
};

bool root_is_this_machine(const Root *root)
{
    return !*root->top;
}

/* The platform whose loader the root has; for a root with none, this machine's. */
static const struct platform *find_platform(Root *root)
{
    for (const struct platform *const *platform = platforms; *platform && !root_is_this_machine(root); platform++)
        if (root_has_file(root, (*platform)->loader))
            return *platform;
    return platform_here();
}

Root *root_open(const char *directory, struct error *err)
{
    g_autofree char *real = path_real(directory);
    if (!real)
        return null_after(fail_errno(err, directory, "cannot read %s", directory));
    Root *root = g_new0(Root, 1);
    root->top = g_strdup(same(real, "/") ? "" : real);
    root->inside.top = root->top;
    root->platform = find_platform(root);
    return root;
}

void root_set_environment(Root *root, const GPtrArray *settings)
{
    g_strfreev(root->environment);
    root->environment = g_strdupv((GStrv)strings_vector(settings));
}

void root_close(Root *root)
{
    g_strfreev(root->environment);
    confinement_clear(&root->inside);
    g_free(root->top);
    g_free(root);
}

bool root_check(Root *root, struct error *err)
{
    if (!root->inside.trouble.message)
        return true;
    /* Whatever went wrong afterwards may only have followed from it. */
    error_clear(err);
    error_move(err, &root->inside.trouble);
    return false;
}

const struct platform *root_platform(const Root *root)
{
    return root->platform;
}

bool root_shares(const Root *root, const char *real)
{
    return is_system_directory(root->platform, real);
}

char *root_absolute(Root *root, const char *given)
{
    g_autofree char *current = root_is_this_machine(root) ? g_get_current_dir() : g_strdup("/");
    g_autofree char *whole = *given == '/' ? g_strdup(given) : g_build_filename(current, given, NULL);
    char *lexical = g_canonicalize_filename(whole, "/");
    if (!strstr(given, ".."))
        return lexical;
    /* "link/.." is the parent of the link's target, which text alone cannot tell. */
    g_autofree char *real = root_real(root, whole);
    g_autofree char *lexical_real = root_real(root, lexical);
    if (!real || same(real, lexical_real))
        return lexical;
    g_free(lexical);
    return g_steal_pointer(&real);
}

char *root_real(Root *root, const char *path)
{
    return confined_real(&root->inside, path);
}

char *root_file(const Root *root, const char *real)
{
    return g_strconcat(root->top, real, NULL);
}

bool root_status(Root *root, const char *path, struct stat *status)
{
    g_autofree char *file = confined_file(&root->inside, path);
    if (!file)
        return false;
    if (stat(file, status) == 0)
        return true;
    confined_note_failure(&root->inside, path);
    return false;
}

bool root_has_file(Root *root, const char *path)
{
    struct stat status;
    return root_status(root, path, &status) && S_ISREG(status.st_mode);
}

bool root_has_directory(Root *root, const char *path)
{
    struct stat status;
    return root_status(root, path, &status) && S_ISDIR(status.st_mode);
}

bool root_has_name(Root *root, const char *path)
{
    g_autofree char *link = confined_link(&root->inside, path);
    struct stat status;
    return link && lstat(link, &status) == 0;
}

char *root_link_target(Root *root, const char *path)
{
    g_autofree char *link = confined_link(&root->inside, path);
    return link ? g_file_read_link(link, NULL) : NULL;
}

GPtrArray *root_glob(Root *root, const char *directory, const char *pattern)
{
    return confined_glob(&root->inside, directory, pattern);
}

bool root_has_match(Root *root, const char *directory, const char *pattern)
{
    g_autoptr(GPtrArray) found = root_glob(root, directory, pattern);
    return found->len > 0;
}

GBytes *root_peek_bytes(Root *root, const char *path, uint64_t limit)
{
    return confined_peek(&root->inside, path, limit);
}

char *root_peek(Root *root, const char *path, uint64_t limit)
{
    g_autoptr(GBytes) bytes = root_peek_bytes(root, path, limit);
    return bytes ? g_strdup(g_bytes_get_data(bytes, NULL)) : NULL;
}

bool root_has_script(Root *root, const char *path)
{
    struct stat status;
    AUTO_CLOSE int fd = confined_open(&root->inside, path, &status);
    char start[2];
    if (fd < 0 || status.st_size < (off_t)sizeof start)
        return false;
    return file_read_at(fd, path, start, sizeof start, 0, &root->inside.trouble) && memcmp(start, "#!", 2) == 0;
}

Binary *root_binary(Root *root, const char *path)
{
    return confined_binary(&root->inside, path);
}

GPtrArray *root_library_directories(Root *root)
{
    GPtrArray *directories = strings_of(root->platform->library_directories);
    g_ptr_array_extend_and_steal(directories, loader_configured_directories(&root->inside));
    return directories;
}

char *root_find_library(Root *root, const char *const *directories, const char *name)
{
    return loader_find(&root->inside, root->platform, directories, name);
}

const char *root_variable(const Root *root, const char *name)
{
    return root_is_this_machine(root) ? g_getenv(name) : g_environ_getenv(root->environment, name);
}

static void add_if_executable(Root *root, GPtrArray *programs, const char *given)
{
    g_autofree char *path = root_absolute(root, given);
    struct stat status;
    if (root_status(root, path, &status) && S_ISREG(status.st_mode) && (status.st_mode & 0111))
        strings_add(programs, path);
}

GPtrArray *root_find_programs(Root *root, const char *search_path, const char *name)
{
    GPtrArray *programs = strings_new();
    if (strchr(name, '/')) {
        add_if_executable(root, programs, name);
        return programs;
    }
    g_auto(GStrv) directories = g_strsplit(search_path ? search_path : "/usr/local/bin:/usr/bin:/bin", ":", -1);
    EACH_STRING (directory, directories) {
        g_autofree char *path = path_join(directory, name);
        add_if_executable(root, programs, path);
    }
    return programs;
}

char *root_find_program(Root *root, const char *search_path, const char *name)
{
    g_autoptr(GPtrArray) programs = root_find_programs(root, search_path, name);
    return programs->len ? g_strdup(programs->pdata[0]) : NULL;
}

/* Name by name, since the root need not have the mount points. */
static bool add_bubblewrap(Root *root, const char *scratch, GPtrArray *words, struct error *err)
{
    g_autofree char *program = g_find_program_in_path("bwrap");
    g_autoptr(GPtrArray) names = directory_list(root->top, err);
    if (!names)
        return false;
    strings_add_all(words,
                    LIST(program ? program : "/usr/bin/bwrap", "--unshare-all", "--die-with-parent", "--cap-drop",
                         "ALL", "--new-session"));
    EACH (const char, name, names) {
        g_autofree char *path = g_strconcat("/", name, NULL);
        g_autofree char *file = root_file(root, path);
        g_autofree char *target = g_file_read_link(file, NULL);
        if (!g_strv_contains(LIST("proc", "dev", "tmp"), name))
            strings_add_all(words, target ? LIST("--symlink", target, path) : LIST("--ro-bind", file, path));
    }
    strings_add_all(words, LIST("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"));
    strings_add_all(words, scratch ? LIST("--bind", scratch, ROOT_SCRATCH) : NULL);
    strings_add_all(words, LIST("--chdir", "/", "--"));
    return true;
}

static bool refuse_without_bubblewrap(Root *root, const char *program, const char *why, struct error *err)
{
    (void)(fail(&root->inside.trouble, program, "cannot run %s inside the root: %s", program, why)
           || hint(&root->inside.trouble,
                   "that takes bubblewrap, user namespaces and a root for this CPU; or pack with --no-host"));
    return fail(err, program, "%s", root->inside.trouble.message);
}

bool root_run(Root *root, const char *const *argv, const char *const *environment, const char *scratch,
              struct outcome *outcome, struct error *err)
{
    g_autoptr(GPtrArray) words = strings_new();
    if (!root_is_this_machine(root) && !add_bubblewrap(root, scratch, words, err))
        return false;
    if (words->len && !is_file(words->pdata[0]))
        return refuse_without_bubblewrap(root, argv[0], "bwrap is not installed", err);
    strings_add_all(words, argv);
    const struct command command = {.argv = strings_vector(words), .environment = environment, .capture = true};
    if (!process_run(&command, outcome, err)) {
        (void)fail(&root->inside.trouble, argv[0], "%s", err->message);
        return false;
    }
    g_autofree char *refusal = text_find(outcome->output, "\\A(bwrap: (?!execvp .*No such file).*)");
    if (refusal && !root_is_this_machine(root))
        return refuse_without_bubblewrap(root, argv[0], refusal, err);
    if (outcome->status <= STATUS_OF_SIGNAL || outcome->status > STATUS_OF_SIGNAL + SIGRTMAX)
        return true;
    /* It gave no answer, and its silence must not pass for one. */
    (void)fail(&root->inside.trouble, argv[0], "%s was killed by signal %d", argv[0],
               outcome->status - STATUS_OF_SIGNAL);
    return fail(err, argv[0], "%s", root->inside.trouble.message);
}
