#include "options.h"

#include "base/text.h"
#include "pipeline/borrow.h"

#include <getopt.h>

#define COMMON "json jobs quiet verbose help"

static const struct option_spec specs[] = {
    {"root", 0, "PATH[:TAG]", ONCE, "pack from inside a directory, a tar of one, or an OCI or Docker image"},
    {"package", 0, "FILE", REPEATS, "a .deb, .rpm, .conda, .whl or tarball, as part of the install; may repeat"},
    {"target", 0, "linux-x86_64|linux-aarch64", ONCE, "pack CUDA to compile here for that kind of machine"},
    {"cuda", 0, "DIR", REPEATS, "a CUDA install; repeat it to merge a split one"},
    {"rocm", 0, "DIR", REPEATS, "a ROCm install; may repeat"},
    {"nccl", 0, "DIR", REPEATS, "an NCCL install, in place of any in the toolkit"},
    {"cudnn", 0, "DIR", REPEATS, "a cuDNN install, in place of any in the toolkit"},
    {"nvshmem", 0, "DIR", REPEATS, "an NVSHMEM install, in place of any in the toolkit"},
    {"rccl", 0, "DIR", REPEATS, "an RCCL install, in place of any in ROCm"},
    {"add", 0, "NAME=DIR", REPEATS,
     "any other prefix, packed as NAME/; or NAME=PACKAGE@PREFIX for Debian or conda packages"},
    {"recipe", 0, "FILE", REPEATS, "a recipe of your own"},
    {"host-cxx", 0, "PATH", ONCE, "the host compiler, g++ or clang++ (default: g++ on PATH)"},
    {"no-host", 0, NULL, ONCE, "pack no host compiler; the smoke test borrows one"},
    {"tools", 0, "LIST", COMMAS, "also pack these for `run`: make, cmake, ninja, coreutils, bash, pkg-config"},
    {"only", 0, "LIST", COMMAS, "keep these components or libraries, and what they need"},
    {"without", 0, "LIST", COMMAS, "leave these components or libraries out"},
    {"only-arch", 0, "LIST", COMMAS, "leave out the kernel data of other AMD targets"},
    {"link-only", 0, NULL, ONCE, "pack large libraries as interfaces: to link against, not to run"},
    {"arch", 0, "LIST", COMMAS, "the smoke test's targets, such as sm_90 or gfx90a"},
    {"url", 0, "BASE", ONCE, "the URL of the directory that Bazel will fetch from"},
    {"output", 'o', "PATH", ONCE, "where to write"},
    {"dir", 0, "DIR", ONCE, "also leave the tree in DIR"},
    {"link", 0, "copy|hard", ONCE, "with --dir: copy the files, or hardlink the install's"},
    {"save", 0, "FILE", ONCE, "write the options, the ID and each component's digest to FILE"},
    {"config", 0, "FILE", ONCE, "build what --save wrote, and refuse drift; other options win"},
    {"expect", 0, "ID", ONCE, "fail unless the ID is this one"},
    {"key", 0, "FILE", ONCE, "an Ed25519 key in PEM: private to sign, public to check"},
    {"signature", 0, "FILE", ONCE, "the signature to check (default: beside it, ending in .sig)"},
    {"dry-run", 0, NULL, ONCE, "show the plan and write nothing"},
    {"why", 0, "PATH", ONCE, "with --dry-run: where a file came from, and by which rule"},
    {"no-smoke", 0, NULL, ONCE, "skip the smoke test"},
    {"require-gpu", 0, NULL, ONCE, "fail unless the kernel runs on a GPU"},
    {"level", 0, "N", ONCE, "zstd level, 1 to 19 (default 1); never changes the ID"},
    {"rehash", 0, NULL, ONCE, "trust no remembered hash or frame: read every byte again"},
    {"sandbox", 0, "auto|bwrap|landlock|none", ONCE, "how to hide the host (default auto)"},
    {"bind", 0, "DIR[:rw]", REPEATS, "show DIR inside, at the same path"},
    {"env", 0, "NAME[=VALUE]", REPEATS, "pass a variable in, or all that match a pattern such as 'NCCL_*'"},
    {"device", 0, "PATH", REPEATS, "pass in a device or a directory of them, such as /dev/infiniband"},
    {"network", 0, NULL, ONCE, "keep the machine's network and its name"},
    {"keep-path", 0, NULL, ONCE, "the current directory keeps its own path, rather than /work"},
    {"files", 0, NULL, ONCE, "list every file"},
    {"sysroot", 0, "SYSROOT", ONCE, "the sysroot that the build should be using"},
    {"format", 0, "distdir|registry|split|oci|squashfs|spdx|prefix", ONCE, "what to make"},
    {"fine", 0, NULL, ONCE, "carry only what changed inside large files; needs the same zstd to patch"},
    {"older-than", 0, "AGE", ONCE, "gc: remove trees unused for AGE, such as 12h or 30d"},
    {"max-size", 0, "SIZE", ONCE, "gc: keep the latest trees that fit in SIZE, such as 20G"},
    {"man", 0, NULL, ONCE, "print the man page"},
    {"completion", 0, NULL, ONCE, "print the bash completion"},
    {"json", 0, NULL, ONCE, "print one JSON object"},
    {"jobs", 'j', "N", ONCE, "threads to use (default: every core)"},
    {"quiet", 'q', NULL, ONCE, "no progress, notes or warnings"},
    {"verbose", 'v', NULL, ONCE, "say more"},
    {"help", 'h', NULL, ONCE, "show help"},
};

const struct subcommand *subcommand_find(const struct call *call, const char *name, struct error *err)
{
    g_autoptr(GPtrArray) names = strings_new();
    for (const struct subcommand *const *command = call->commands; *command; command++) {
        if (same((*command)->name, name))
            return *command;
        strings_add(names, (*command)->name);
    }
    const char *nearest = same(name, "pack") ? "build" : text_nearest(name, names);
    (void)fail(err, NULL, "there is no command \"%s\"", name);
    return null_after(nearest ? hint(err, "did you mean `gpuroot %s`?", nearest)
                              : hint(err, "`gpuroot --help` lists the commands"));
}

/* Where a name means something else to one command. */
static const struct {
    const char *command;
    struct option_spec spec;
} particular[] = {
    {"env",
     {"format", 0, "sh|fish|csh|lua|tcl|xla|xla-workspace", ONCE,
      "for a shell (default sh), a modulefile, or XLA's .bazelrc or WORKSPACE"}},
    {"env", {"arch", 0, "LIST", COMMAS, "with --format xla: the targets, such as sm_90 or gfx90a"}},
};

static const struct option_spec *find_spec(const struct subcommand *command, const char *name)
{
    for (size_t i = 0; command && i < G_N_ELEMENTS(particular); i++)
        if (same(particular[i].command, command->name) && same(particular[i].spec.name, name))
            return &particular[i].spec;
    for (size_t i = 0; i < G_N_ELEMENTS(specs); i++)
        if (same(specs[i].name, name))
            return &specs[i];
    return NULL;
}

GPtrArray *options_of(const struct subcommand *command)
{
    GPtrArray *chosen = g_ptr_array_new();
    g_autofree char *all = g_strconcat(command ? command->options : "", " " COMMON, NULL);
    g_auto(GStrv) names = g_strsplit(all, " ", -1);
    EACH_STRING (name, names)
        if (find_spec(command, name))
            g_ptr_array_add(chosen, (void *)find_spec(command, name));
    return chosen;
}

bool option_store(struct call *call, const struct option_spec *spec, const char *value, struct error *err)
{
    GPtrArray *values = g_hash_table_lookup(call->options, spec->name);
    if (!values)
        g_hash_table_insert(call->options, (char *)spec->name, values = strings_new());
    if (!value)
        return true;
    bool is_choice = strchr(spec->value, '|');
    g_autofree char *lower = g_ascii_strdown(value, -1);
    g_auto(GStrv) parts =
        spec->repetition == COMMAS ? g_strsplit_set(lower, ",; \t\r\n", -1) : g_strsplit(spec->value, "|", -1);
    if (is_choice && !g_strv_contains((const char *const *)parts, lower))
        return fail(err, NULL, "--%s %s: choose from %s", spec->name, value, spec->value);
    if (spec->repetition == ONCE && values->len && !same(values->pdata[0], is_choice ? lower : value))
        return fail(err, NULL, "--%s is given twice, as %s and as %s", spec->name, (char *)values->pdata[0], value);

    guint before = values->len;
    EACH_STRING (item, spec->repetition == COMMAS ? (const char *const *)parts : LIST(is_choice ? lower : value))
        if (*item)
            strings_add(values, item);
    return values->len > before || fail(err, NULL, "--%s needs %s, and was given nothing", spec->name, spec->value);
}

static bool refuse_unknown(const struct call *call, const GPtrArray *known, const char *word, struct error *err)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autoptr(GPtrArray) names = strings_new();
    const char *longer = NULL;
    EACH (const struct option_spec, spec, known) {
        strings_addf(names, "--%s", spec->name);
        if (same(names->pdata[names->len - 1], name))
            return fail(err, NULL, "%s takes no value", name);
        if (!longer && strlen(name) > 2 && g_str_has_prefix(names->pdata[names->len - 1], name))
            longer = names->pdata[names->len - 1];
    }
    const char *nearest = strlen(name) > 2 ? text_nearest(name, names) : NULL;
    (void)fail(err, NULL, "%s has no option %s", call->command->name, name);
    return nearest || longer ? hint(err, "did you mean %s?", longer ? longer : nearest)
                             : hint(err, "`gpuroot %s --help` lists them", call->command->name);
}

static const struct option_spec *find_letter(const GPtrArray *known, int letter)
{
    EACH (const struct option_spec, spec, known)
        if (spec->letter == letter)
            return spec;
    return NULL;
}

bool options_parse(struct call *call, int argc, char **argv, struct error *err)
{
    enum { ARGUMENT = 1, FIRST_LONG = 256 };
    g_autoptr(GPtrArray) known = options_of(call->command);
    g_autofree struct option *table = g_new0(struct option, known->len + 1);
    g_autoptr(GString) letters = g_string_new("-:");
    for (guint i = 0; i < known->len; i++) {
        const struct option_spec *spec = known->pdata[i];
        table[i] =
            (struct option){spec->name, spec->value ? required_argument : no_argument, NULL, FIRST_LONG + (int)i};
        if (spec->letter)
            g_string_append_printf(letters, "%c%s", spec->letter, spec->value ? ":" : "");
    }

    while (!call->command->runs_program || call->arguments->len < 2) {
        const char *word = argv[optind];
        int found = getopt_long(argc, argv, letters->str, table, NULL);
        if (found == -1)
            break;
        if (found == ARGUMENT) {
            strings_add(call->arguments, optarg);
            continue;
        }
        if (found == ':')
            return fail(err, NULL, "%s needs a value", word);
        const struct option_spec *spec =
            found >= FIRST_LONG ? known->pdata[found - FIRST_LONG] : find_letter(known, found);
        /* No abbreviations: a later option would break the scripts that used one. */
        if (!spec || (found >= FIRST_LONG && strcspn(word + 2, "=") != strlen(spec->name)))
            return refuse_unknown(call, known, word, err);
        if (!option_store(call, spec, spec->value ? optarg : NULL, err))
            return false;
    }
    strings_add_all(call->arguments, (const char *const *)argv + optind);
    return true;
}

const GPtrArray *option_list(const struct call *call, const char *name)
{
    return g_hash_table_lookup(call->options, name);
}

bool option_flag(const struct call *call, const char *name)
{
    return option_list(call, name) != NULL;
}

const char *option_text(const struct call *call, const char *name)
{
    const GPtrArray *values = option_list(call, name);
    return values ? values->pdata[0] : NULL;
}

const char *option_required(const struct call *call, const char *name, struct error *err)
{
    const char *value = option_text(call, name);
    const char *example = call->command->examples;
    if (!value)
        (void)(fail(err, NULL, "%s needs --%s", call->command->name, name)
               || hint(err, "for example: %.*s", (int)strcspn(example, "\n"), example));
    return value;
}

bool option_number(const struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t *value,
                   struct error *err)
{
    const char *text = option_text(call, name);
    return !text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL)
        || fail(err, NULL, "--%s %s: give a number from %" PRIu64 " to %" PRIu64, name, text, least, most);
}

struct trust options_trust(const struct call *call)
{
    return (struct trust){option_text(call, "expect"), option_text(call, "key"), option_text(call, "signature")};
}

bool options_piped(const struct call *call, bool *piped, struct error *err)
{
    *piped = same(argument(call, 0), "-");
    return !*piped || !option_flag(call, "key") || option_flag(call, "signature")
        || fail(err, NULL, "the standard input has no signature beside it") || hint(err, "name it with --signature");
}

struct sandbox_options options_sandbox(const struct call *call)
{
    struct sandbox_options options = {
        .kind = SANDBOX_AUTO,
        .keep_path = option_flag(call, "keep-path"),
        .binds = option_list(call, "bind"),
        .passed = option_list(call, "env"),
        .devices = option_list(call, "device"),
        .network = option_flag(call, "network"),
        .host_cxx = option_text(call, "host-cxx"),
        .borrow = borrow_host,
    };
    for (enum sandbox_kind kind = SANDBOX_AUTO; kind <= SANDBOX_NONE; kind++)
        if (same(sandbox_kind_names[kind], option_text(call, "sandbox")))
            options.kind = kind;
    return options;
}

struct smoke_options options_smoke(const struct call *call)
{
    return (struct smoke_options){.targets = option_list(call, "arch"),
                                  .require_gpu = option_flag(call, "require-gpu"),
                                  .sandbox = options_sandbox(call)};
}
