/* The one table of options, from which parsing, --help, the man page and the completion all come. */
#pragma once

#include "command.h"
#include "manifest/trust.h"
#include "smoke/smoke.h"

enum repetition {
    ONCE,
    REPEATS,
    COMMAS, /* repeats, and each value is a list */
};

struct option_spec {
    const char *name;
    char letter;       /* may be 0 */
    const char *value; /* its name in the help, or the choices between bars; NULL for a flag */
    enum repetition repetition;
    const char *help;
};

const struct subcommand *subcommand_find(const struct call *call, const char *name, struct error *err);
/* The command's own options, then those that every command has. NULL gives the latter alone. */
GPtrArray *options_of(const struct subcommand *command);
bool options_parse(struct call *call, int argc, char **argv, struct error *err);

/* As if it had been typed. `value` is NULL for a flag. */
bool option_store(struct call *call, const struct option_spec *spec, const char *value, struct error *err);
bool option_flag(const struct call *call, const char *name);
/* NULL if the option was not given. */
const char *option_text(const struct call *call, const char *name);
const GPtrArray *option_list(const struct call *call, const char *name);
const char *option_required(const struct call *call, const char *name, struct error *err);
/* Leaves `*value` as it is if the option was not given. */
bool option_number(const struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t *value,
                   struct error *err);

struct trust options_trust(const struct call *call);
/* Whether the first argument is "-". A pipe has no signature beside it, so `--key` then needs `--signature`. */
bool options_piped(const struct call *call, bool *piped, struct error *err);
struct sandbox_options options_sandbox(const struct call *call);
struct smoke_options options_smoke(const struct call *call);
