/* Archives that gpuroot would never write. Each is refused, with nothing left and nothing written outside. */
#include "support/support.h"

#include "archive/index.h"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

#define A_HASH "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb" /* of "a" */
#define LISTED(path)                                                                                                   \
    "{\"component\": \"c\", \"executable\": false, \"path\": \"" path "\", \"sha256\": \"" A_HASH "\", \"size\": 1}"
#define MANIFEST(files)                                                                                                \
    "{\"components\": [], \"directories\": [], \"future\": 1, \"files\": [" files "], \"format\": 1}"

struct member {
    const char *path;
    mode_t mode;
    const char *text, *target;
};
#define PLAIN(path)                                                                                                    \
    {                                                                                                                  \
        path, S_IFREG | 0644, "a", NULL                                                                                \
    }
#define MEMBERS(...) ((const struct member[]){__VA_ARGS__, {0}})

static void add_member(struct archive *tar, const struct member *member)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member->path);
    archive_entry_set_mode(entry, member->mode);
    archive_entry_set_size(entry, member->text ? (la_int64_t)strlen(member->text) : 0);
    if (member->target)
        (S_ISLNK(member->mode) ? archive_entry_set_symlink : archive_entry_set_hardlink)(entry, member->target);
    cr_assert(archive_write_header(tar, entry) == ARCHIVE_OK);
    if (member->text)
        archive_write_data(tar, member->text, strlen(member->text));
    archive_entry_free(entry);
}

/* Writes x.tar.zst as one frame, with an index that `lie` may change first. */
static void craft(const char *manifest, const struct member *members, void (*lie)(struct frame *))
{
    static char plain[64 * KIB], packed[64 * KIB];
    size_t size;
    struct archive *tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_open_memory(tar, plain, sizeof plain, &size);
    add_member(tar, &(struct member){"manifest.json", S_IFREG | 0644, manifest, NULL});
    for (; members->path; members++)
        add_member(tar, members);
    archive_write_free(tar);

    size_t length = ZSTD_compress(packed, sizeof packed, plain, size, 1);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    g_array_append_vals(frames, &(struct frame){length, size, .digest = digest_of(packed, length)}, 1);
    if (lie)
        lie(&g_array_index(frames, struct frame, 0));
    g_autoptr(GBytes) index = index_encode(frames, "test");
    memcpy(packed + length, g_bytes_get_data(index, NULL), g_bytes_get_size(index));
    cr_assert(g_file_set_contents("x.tar.zst", packed, (gssize)(length + g_bytes_get_size(index)), NULL));
}

static void refused(const char *why)
{
    g_autofree char *text = g_shell_quote(why);
    EACH_STRING (command, LIST("verify x.tar.zst", "unpack x.tar.zst -o in/tree")) {
        g_autofree char *line = g_strdup_printf("mkdir -p in; exits 1 gpuroot %s; says %s", command, text);
        shell(line);
    }
    shell("find . -mindepth 1 | sort | is ./in ./x.tar.zst");
}

Test(hostile, entries, IN_DIRECTORY)
{
    const char *one = MANIFEST(LISTED("f"));
    craft(one, MEMBERS(PLAIN("f")), NULL);
    shell("gpuroot verify x.tar.zst");
    const struct {
        const char *manifest;
        const struct member *members;
        const char *why;
    } cases[] = {
        {one, MEMBERS({"f", S_IFLNK | 0777, NULL, "../../escaped"}), "f is a symbolic link"},
        {one, MEMBERS({"f", S_IFCHR | 0644, NULL, NULL}), "f is a device"},
        {one, MEMBERS({"f", S_IFREG | 04644, "a", NULL}), "f is setuid"},
        {one, MEMBERS({"f", S_IFREG | 0666, "a", NULL}), "writable by others"},
        {MANIFEST(LISTED("f") "," LISTED("g")), MEMBERS(PLAIN("f"), {"g", S_IFREG | 04644, NULL, "f"}), "g is setuid"},
        {one, MEMBERS(PLAIN("f"), PLAIN("../../escaped")), "extra ../../escaped"},
        {one, MEMBERS(PLAIN("f"), PLAIN("/escaped")), "extra /escaped"},
        {one, MEMBERS(PLAIN("f"), PLAIN("f")), "holds f twice"},
        {one, MEMBERS(PLAIN("f"), PLAIN("manifest.json")), "holds manifest.json twice"},
        {one, MEMBERS({"f", S_IFREG | 0644, NULL, "../../x.tar.zst"}), "f is a hardlink to ../../x.tar.zst"},
        {one, MEMBERS({"f", S_IFREG | 0644, NULL, "f"}), "f is a hardlink to f"},
        {one, MEMBERS({"f", S_IFREG | 0644, "longer", NULL}), "changed f"},
        {MANIFEST(LISTED("../escaped")), MEMBERS(PLAIN("../escaped")), "\"..\" component"},
        {MANIFEST(LISTED("/escaped")), MEMBERS(PLAIN("/escaped")), "is absolute"},
        {MANIFEST(LISTED("f") "," LISTED("f")), MEMBERS(PLAIN("f")), "repeated"},
        {MANIFEST(LISTED("f") "," LISTED("f/g")), MEMBERS(PLAIN("f")), "both a file and a directory"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        craft(cases[i].manifest, cases[i].members, NULL);
        refused(cases[i].why);
    }
}

static void claim_another_digest(struct frame *frame)
{
    frame->digest.bytes[0] ^= 1;
}

static void claim_less(struct frame *frame)
{
    frame->unpacked -= 512;
}

static void claim_gigabytes(struct frame *frame)
{
    frame->unpacked = UINT32_MAX;
}

static void leave_a_gap(struct frame *frame)
{
    frame->packed--;
}

Test(hostile, a_lying_index, IN_DIRECTORY)
{
    void (*lies[])(struct frame *) = {claim_another_digest, claim_less, claim_gigabytes, leave_a_gap};
    const char *reasons[] = {"not the index's", "damaged in the frame at byte 0", "limit of 128 MiB", "do not add up"};
    for (size_t i = 0; i < G_N_ELEMENTS(lies); i++) {
        craft(MANIFEST(LISTED("f")), MEMBERS(PLAIN("f")), lies[i]);
        refused(reasons[i]);
    }
}
