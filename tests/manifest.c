#include "manifest/manifest.h"
#include "support/support.h"

#define SUM "\"sha256\": \"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""

static const char sample[] =
    "{\"components\": [],\n \"files\": [\n"
    "  {\"component\": \"a\", \"executable\": true, \"mtime\": 12, \"path\": \"a/b\", " SUM ", \"size\": 10},\n"
    "  {\"component\": \"a\", \"executable\": false, \"part\": \"p\", \"path\": \"a/c\\\"\", " SUM ", \"size\": 0},\n"
    "  {\"component\": \"b\", \"executable\": false, \"path\": \"d/\xc3\xa9/f\", " SUM ", \"size\": 7}\n"
    " ],\n \"format\": 1}\n";

/* All that was read, or NULL. */
static char *reading_of(const char *text, size_t size)
{
    AUTO_ERROR struct error err = {0};
    g_autoptr(GBytes) bytes = g_bytes_new(text, size);
    g_autoptr(Manifest) manifest = manifest_parse(bytes, "sample", &err);
    if (!manifest)
        return NULL;
    GString *all = g_string_new(NULL);
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++)
        g_string_append_printf(all, "%s %s %s %" PRIu64 " %d %u %s\n", file->path, file->component, file->part,
                               file->size, file->executable, file->time, digest_hex(&file->digest).text);
    g_string_append_printf(all, "%u", g_hash_table_size(manifest->directories));
    return g_string_free(all, FALSE);
}

/* A tab after each line break changes no JSON, and keeps the quick reader away. */
Test(manifest, the_quick_reader_agrees_with_jansson)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char alphabet[] = "\"\\,{}[]:\n 0-1.e/tx\x7f\xc3";
    int accepted = 0;
    for (int trial = 0; trial < 20000; trial++) {
        g_autoptr(GString) text = g_string_new(sample);
        for (int edits = trial ? g_rand_int_range(random, 1, 3) : 0; edits > 0; edits--) {
            int at = g_rand_int_range(random, 0, (int)text->len);
            if (g_rand_boolean(random))
                g_string_erase(text, at, 1);
            if (g_rand_boolean(random))
                g_string_insert_c(text, at, alphabet[g_rand_int_range(random, 0, sizeof alphabet)]);
        }
        g_autoptr(GString) other = g_string_new(NULL);
        for (size_t i = 0; i < text->len; i++)
            g_string_append_len(other, text->str[i] == '\n' ? "\n\t" : text->str + i, text->str[i] == '\n' ? 2 : 1);
        g_autofree char *quick = reading_of(text->str, text->len);
        g_autofree char *slow = reading_of(other->str, other->len);
        cr_assert(same(quick, slow), "%s", text->str);
        accepted += quick != NULL;
    }
    cr_assert(accepted > 1000 && accepted < 19000);
}

Test(manifest, a_list_inside_another_value_is_not_the_files)
{
    g_autofree char *text =
        g_strdup_printf("{\"components\": [], \"files\": [], \"format\": 1, \"other\": %s}", sample);
    g_autofree char *reading = reading_of(text, strlen(text));
    cr_assert_str_eq(reading, "0");
}
