#include "export/bundle.h"

#include "base/path.h"
#include "base/staging.h"
#include "base/text.h"
#include "base/work.h"
#include "export/loads.h"

#define OWN_LIBRARIES "lib/own"

struct writer {
    const struct bundle *bundle;
    const Loads *loads;
    const char *directory;
    GHashTable *copies; /* struct file -> where its bytes were put */
    uint64_t size;
};

static bool copy_in(struct writer *writer, const char *source, const char *place, mode_t mode, struct error *err)
{
    g_autofree char *path = path_join(writer->directory, place);
    struct stat status;
    if (!work_may_continue(err) || !directory_create_parent(path, err) || !file_copy(source, path, mode, err))
        return false;
    if (stat(path, &status) == 0)
        writer->size += (uint64_t)status.st_size;
    return true;
}

/* Names of one library must stay one file, or it could be loaded twice. */
static bool add_from_tree(struct writer *writer, const char *path, const char *place, struct error *err)
{
    const struct file *file = manifest_find(writer->bundle->manifest, path);
    g_autofree char *target = path_join(writer->directory, place);
    const char *copy = g_hash_table_lookup(writer->copies, file);
    if (copy && directory_create_parent(target, err) && link(copy, target) == 0)
        return true;
    g_autofree char *source = path_join(writer->bundle->root, path);
    g_hash_table_insert(writer->copies, (void *)file, g_steal_pointer(&target));
    return copy_in(writer, source, place, file->executable ? 0755 : 0644, err);
}

static bool add_libraries(struct writer *writer, const GPtrArray *paths, struct error *err)
{
    const Manifest *manifest = writer->bundle->manifest;
    g_autoptr(GPtrArray) owners = strings_new();
    EACH (const char, path, paths) {
        g_autofree char *place = path_join("lib", path);
        if (!add_from_tree(writer, path, place, err))
            return false;
        strings_add_once(owners, manifest_find(manifest, path)->component);
    }
    for (const struct file *file = manifest->files; file < manifest->files + manifest->count; file++) {
        bool applies = path_below(file->path, "licenses") && strings_contain(owners, file->component);
        if (applies && !add_from_tree(writer, file->path, file->path, err))
            return false;
    }
    return true;
}

/* One word of the launcher: these places of the bundle, with colons between. */
static char *places_word(const GPtrArray *places)
{
    g_autoptr(GPtrArray) words = strings_new();
    EACH (const char, place, places) {
        g_autofree char *word = text_shell_word(place);
        strings_addf(words, "\"$bundle\"/%s", word);
    }
    return strings_join(words, ":");
}

static char *launcher_for(const Loads *loads, const struct input *program)
{
    g_autoptr(GPtrArray) directories = strings_of(LIST(OWN_LIBRARIES));
    EACH (const char, directory, loads->directories)
        g_ptr_array_add(directories, path_join("lib", directory));
    g_autoptr(GPtrArray) stubborn = strings_new();
    EACH (const char, library, loads->with_rpath)
        g_ptr_array_add(stubborn, path_join("lib", library));
    EACH (const struct input, input, loads->inputs)
        if (!input->binary->program)
            g_ptr_array_add(stubborn, path_join(OWN_LIBRARIES, input->name));

    g_autofree char *library_path = places_word(directories);
    g_autofree char *inhibited = places_word(stubborn);
    g_autofree char *name = text_shell_word(program->name);
    return text_template(
        "bundle.sh",
        LIST("loader", platform_here()->loader, "library_path", library_path, "inhibited", inhibited, "program", name));
}

static bool add_input(struct writer *writer, const struct input *input, struct error *err)
{
    if (!input->binary->program) {
        g_autofree char *place = path_join(OWN_LIBRARIES, input->name);
        g_autofree char *as_given = path_join(OWN_LIBRARIES, path_name(input->path)); /* for dlopen */
        return copy_in(writer, input->path, place, 0644, err)
            && (same(place, as_given) || copy_in(writer, input->path, as_given, 0644, err));
    }
    g_autofree char *in_bin = path_join("bin", input->name);
    if (!input->binary->interpreter) /* a static program loads nothing */
        return copy_in(writer, input->path, in_bin, 0755, err);

    g_autofree char *in_libexec = path_join("libexec", input->name);
    g_autofree char *launcher = launcher_for(writer->loads, input);
    g_autofree char *path = path_join(writer->directory, in_bin);
    return copy_in(writer, input->path, in_libexec, 0755, err) && directory_create_parent(path, err)
        && file_write(path, launcher, strlen(launcher), 0755, err);
}

bool bundle_write(const struct bundle *bundle, struct error *err)
{
    g_autofree char *final = path_absolute(bundle->output);
    if (!manifest_check_platform(bundle->manifest, bundle->root, err) || !staging_check_vacant(final, err))
        return false;
    g_autoptr(Loads) loads = loads_find(bundle, err);
    if (!loads)
        return false;
    g_autoptr(GPtrArray) programs = strings_new();
    EACH (const struct input, input, loads->inputs)
        if (input->binary->program)
            strings_add(programs, input->name);
    if (programs->len == 0)
        return fail(err, bundle->inputs->pdata[0], "only libraries were named, and a bundle starts a program");

    AUTO_STAGING struct staging staging = {0};
    if (!staging_begin_for(&staging, final, err))
        return false;
    g_autoptr(GHashTable) copies = g_hash_table_new_full(file_content_hash, file_content_equal, NULL, g_free);
    struct writer writer = {bundle, loads, staging.path, copies, 0};
    EACH (const struct input, input, loads->inputs)
        if (!add_input(&writer, input, err))
            return false;
    g_autoptr(GPtrArray) files = string_set_sorted(loads->files);
    if (!add_libraries(&writer, files, err) || !staging_commit(&staging, final, err))
        return false;

    json_object_update_new(bundle->result,
                           json_pack("{s:o, s:o, s:o, s:I, s:s?, s:o, s:o}", "path", json_text(final), "programs",
                                     json_of_strings(programs), "files", json_of_strings(files), "size",
                                     (json_int_t)writer.size, "glibc", loads->glibc, "drivers",
                                     json_of_strings(loads->drivers), "from_the_machine",
                                     json_of_strings(loads->from_the_machine)));
    return true;
}
