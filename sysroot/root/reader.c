#include "root/extract.h"

#include <archive_entry.h>

Reader *reader_new(void)
{
    Reader *reader = archive_read_new();
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_rpm(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_cpio(reader);
    archive_read_support_format_ar(reader);
    archive_read_support_format_zip_seekable(reader); /* modes are at a zip's end */
    return reader;
}

bool reader_fail(Reader *reader, const char *name, struct error *err)
{
    const char *why = archive_error_string(reader);
    return work_may_continue(err)
        && (fail(err, name, "cannot read %s: %s", name, why ? why : "it ends too soon")
            || hint(err, "it is damaged, or no archive; download or save it again"));
}

Reader *reader_open(const char *path, struct error *err)
{
    g_autoptr(Reader) reader = reader_new();
    if (access(path, R_OK) != 0)
        return null_after(fail_errno(err, path, "cannot read %s", path));
    if (archive_read_open_filename(reader, path, 256 * KIB) != ARCHIVE_OK)
        return null_after(reader_fail(reader, path, err));
    return g_steal_pointer(&reader);
}

static la_ssize_t read_member(Reader *inner, void *outer, const void **data)
{
    size_t size = 0;
    la_int64_t offset;
    while (size == 0) {
        int result = archive_read_data_block(outer, data, &size, &offset);
        if (result == ARCHIVE_EOF)
            return 0;
        if (result != ARCHIVE_OK) {
            archive_copy_error(inner, outer);
            return -1;
        }
    }
    return (la_ssize_t)size;
}

Reader *reader_open_member(Reader *outer, const char *name, struct error *err)
{
    g_autoptr(Reader) reader = reader_new();
    if (archive_read_open(reader, outer, NULL, read_member, NULL) != ARCHIVE_OK)
        return null_after(reader_fail(reader, name, err));
    return g_steal_pointer(&reader);
}

const char *reader_path(struct archive_entry *entry)
{
    const char *path = archive_entry_pathname(entry);
    return path ? path : "";
}
