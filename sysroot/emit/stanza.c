#include "emit/stanza.h"

#include "base/path.h"
#include "base/text.h"

char *bazel_module(const char *version)
{
    g_autofree char *line = version ? g_strdup_printf("\n    version = \"%s\",", version) : g_strdup("");
    return text_template("MODULE.bazel.in",
                         LIST("version", line, "dependencies", text_embedded("dependencies.bazel.in")));
}

static char *fill_stanza(const char *template, const char *url, const struct digest *sha256, bool has_toolchain)
{
    g_autofree char *integrity = digest_integrity(sha256);
    g_autofree char *stanza = text_template(
        template, LIST("dependencies", text_embedded("dependencies.bazel.in"), "url", url, "integrity", integrity));
    return g_strconcat(stanza, has_toolchain ? "register_toolchains(\"@gpuroot//:all\")\n" : "", NULL);
}

char *bazel_stanza(const char *url, const struct digest *sha256, bool has_toolchain)
{
    return fill_stanza("stanza.bazel.in", url, sha256, has_toolchain);
}

char *bazel_hub_stanza(const char *url, const struct digest *sha256, bool has_toolchain, enum stanza_kind kind)
{
    return fill_stanza(kind == FOR_MODULE ? "hub.bazel.in" : "hub.WORKSPACE.in", url, sha256, has_toolchain);
}

char *bazel_url(const char *base, const char *path)
{
    if (!base) {
        g_autofree char *absolute = path_absolute(path);
        return g_filename_to_uri(absolute, NULL, NULL);
    }
    const char *allowed = G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%";
    g_autofree char *start = g_uri_escape_string(base, allowed, FALSE);
    g_autofree char *query = g_strdup(start + strcspn(start, "?#"));
    start[strcspn(start, "?#")] = '\0';
    const char *scheme = *base == '/' ? "file://" : "";
    if (g_str_has_suffix(start, ".tar.zst"))
        return g_strconcat(scheme, start, query, NULL);
    g_autofree char *name = g_uri_escape_string(path_name(path), NULL, FALSE);
    return g_strconcat(scheme, start, g_str_has_suffix(start, "/") ? "" : "/", name, query, NULL);
}
