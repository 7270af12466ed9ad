#include "emit/dialects.h"

#include "base/text.h"

/* Each line is a template of @name@, and of @value@, which comes quoted. */
struct dialect {
    const char *name, *head;
    const char *quote, *special; /* the latter get a backslash; NULL for a POSIX shell's way */
    const char *set, *unset, *first_path, *first_flags;
};

static const struct dialect dialects[] = {
    {"sh", "", NULL, NULL, "export @name@=@value@", "unset @name@", "export @name@=@value@\"${@name@:+:$@name@}\"",
     "export @name@=@value@\"${@name@:+ $@name@}\""},
    {"fish", "", "'", "'\\", "set -gx @name@ @value@;", "not set -qg @name@; or set -eg @name@;",
     "set -gx --path @name@ (string split : -- @value@) $@name@;",
     "set -gx @name@ (string join ' ' -- @value@ $@name@);"},
    /* csh expands a whole line before it decides, so printenv is asked. */
    {"csh", "", NULL, NULL, "setenv @name@ @value@;", "unsetenv @name@;",
     "setenv @name@ @value@\"`printenv @name@ | sed 's/^./:&/'`\";",
     "setenv @name@ @value@\"`printenv @name@ | sed 's/^./ &/'`\";"},
    /* Unloading brings back what the variables were. */
    {"lua", "", "\"", "\"\\", "pushenv(\"@name@\", @value@)",
     "if mode() ~= \"load\" or os.getenv(\"@name@\") then pushenv(\"@name@\", false) end",
     "prepend_path(\"@name@\", @value@)", "prepend_path(\"@name@\", @value@, \" \")"},
    {"tcl", "#%Module1.0\n", "\"", "\"\\$[]{}", "setenv @name@ @value@", "unsetenv @name@",
     "prepend-path @name@ @value@", "prepend-path --delim \" \" @name@ @value@"},
};

static char *quoted(const struct dialect *dialect, const char *value)
{
    if (!dialect->quote) {
        g_autofree char *word = text_shell_word(value);
        GString *text = g_string_new(word);
        if (same(dialect->name, "csh"))
            g_string_replace(text, "!", "\\!", 0);
        return g_string_free(text, FALSE);
    }
    GString *text = g_string_new(dialect->quote);
    for (const char *c = value; *c; c++) {
        if (strchr(dialect->special, *c))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *c);
    }
    return g_string_free(g_string_append(text, dialect->quote), FALSE);
}

static const char *line_for(const struct dialect *dialect, enum change change)
{
    const char *const lines[] = {[CHANGE_SET] = dialect->set,
                                 [CHANGE_UNSET] = dialect->unset,
                                 [CHANGE_FIRST_PATH] = dialect->first_path,
                                 [CHANGE_FIRST_FLAGS] = dialect->first_flags};
    return lines[change];
}

char *dialect_script(const char *name, const GPtrArray *settings)
{
    const struct dialect *dialect = dialects;
    while (!same(dialect->name, name))
        dialect++;
    GString *script = g_string_new(dialect->head);
    EACH (const struct setting, setting, settings) {
        g_autofree char *value = quoted(dialect, setting->value ? setting->value : "");
        g_autofree char *line =
            text_fill(line_for(dialect, setting->change), LIST("name", setting->name, "value", value));
        g_string_append_printf(script, "%s\n", line);
    }
    return g_string_free(script, FALSE);
}
