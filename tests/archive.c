/* The format, verifying, warm builds, signatures, deltas and the stored fixtures. */
#include "support/support.h"

#include "archive/pack.h"
#include "build/build.h"
#include "manifest/source.h"

#include <sys/mman.h>

SUITE(archive);

Test(archive, stock_tools_read_what_we_write)
{
    prints("sample_archive a.tar.zst 40000000; for tar in tar bsdtar; do mkdir $tar; LC_ALL=C.UTF-8 $tar -xf a.tar.zst "
           "-C $tar; gpuroot verify $tar >/dev/null; done\n"
           "tar -tf a.tar.zst --quoting-style=literal | tail -n +2 | LC_ALL=C sort -c\n"
           "TZ=UTC tar -tvf a.tar.zst | awk '{ print $1, $2, $4, $5 }' | sort -u; tar -tvf a.tar.zst | grep -o "
           "'sample.* link to .*'",
           "-rw-r--r-- 0/0 2000-01-01 00:00\n-rwxr-xr-x 0/0 2000-01-01 00:00\ndrwxr-xr-x 0/0 2000-01-01 "
           "00:00\nhrw-r--r-- 0/0 2000-01-01 00:00\n"
           "sample/LICENSE link to licenses/sample/License.txt\nsample/lib/twin.bin link to sample/lib/big.bin");
    ok("zstd -qdc a.tar.zst | zstd -q --long=27 >again.tar.zst; gpuroot unpack again.tar.zst -o t; diff -r t tar; "
       "gpuroot diff a.tar.zst again.tar.zst");
    ok("for jobs in 1 7; do rm -r .store; LC_ALL=C.UTF-8 pack -j$jobs --add sample=sample -o b.tar.zst; cmp a.tar.zst "
       "b.tar.zst; done");
}

Test(archive, a_fresh_copy_every_thousand_names_and_none_shared_when_empty)
{
    prints("mkdir p; for i in $(seq 2100); do echo same >p/$i; done; touch p/e1 p/e2; pack -q --add p=p --dir t "
           ">/dev/null\n"
           "find t/p -type f -printf '%n %i\\n' | sort -u | cut -d' ' -f1 | sort -n | xargs",
           "1 1 100 1000 1000");
}

Test(archive, verify_names_what_is_wrong)
{
    ok("sample_archive a.tar.zst; gpuroot unpack a.tar.zst -o t; flip_byte t/sample/include/h1.h 3; rm "
       "t/sample/include/h2.h\n"
       "echo x >t/sample/stray; mkdir t/targets; chmod -x t/sample/bin/tool");
    const char *faults = "changed sample/bin/tool, changed sample/include/h1.h, extra sample/stray, extra targets, "
                         "missing sample/include/h2.h";
    fails(1, "gpuroot verify t", faults);
    fails(1, "(cd t; tar --zstd -cf ../b.tar.zst manifest.json $(ls | grep -v manifest)); gpuroot verify b.tar.zst",
          faults);
    fails(1, "gpuroot verify t --json | jq -c '.faults[0]'", "{\"kind\":\"changed\",\"path\":\"sample/bin/tool\"}");
    fails(1, "cp a.tar.zst c.tar.zst; flip_byte c.tar.zst 600000; gpuroot verify c.tar.zst",
          "changed sample/lib/big.bin");
    fails(1, "gpuroot unpack c.tar.zst -o u", "changed sample/lib/big.bin");
    fails(1, "cp a.tar.zst c.tar.zst; flip_byte c.tar.zst -1; gpuroot verify c.tar.zst",
          "index is truncated or changed");
    fails(1, "head -c 600000 a.tar.zst >c.tar.zst; gpuroot unpack c.tar.zst -o u", "truncated");
    fails(2, "echo text >c.tar.zst; gpuroot verify c.tar.zst", "not a gpuroot archive");
    fails(2, "rewrite t/manifest.json 's/\"format\": 1/\"format\": 2/'; gpuroot verify t", "has format 2",
          "newer gpuroot");
    prints("leftovers; test ! -e u", "");
}

Test(archive, inspect_and_diff_read_only_the_manifest)
{
    ok("sample_archive a.tar.zst; cp a.tar.zst b.tar.zst; flip_byte b.tar.zst 600000; gpuroot diff a.tar.zst "
       "b.tar.zst; gpuroot inspect b.tar.zst",
       "sample                   47 files  1.20 MB  ###########################.  98%");
}

Test(archive, a_warm_build_is_the_cold_one)
{
    ok("sample_tree sample 40000000; mkdir other; noise 2 3000000 >other/lib.bin; sleep 2.2");
#define BUILD                                                                                                          \
    "build() { pack -q --add sample=sample --add other=other --json -o \"$@\" | jq -r '\"\\(.frames - "                \
    ".frames_reused) made\"'; }\n"                                                                                     \
    "same_as_cold() { GPUROOT_STORE=$(mktemp -d -p .) build cold.tar.zst >/dev/null; cmp cold.tar.zst $1; }\n"
    prints(BUILD "build a.tar.zst >/dev/null; before=$(stat -c '%i %Z' a.tar.zst)\n"
                 "ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -e openat gpuroot build -q --no-host --no-smoke --add "
                 "sample=sample --add other=other -o a.tar.zst >/dev/null\n"
                 "[ \"$(stat -c '%i %Z' a.tar.zst)\" = \"$before\" ]; not grep -E 'big.bin|h1.h' calls; build "
                 "b.tar.zst; cmp a.tar.zst b.tar.zst",
           "0 made");
    /* The same size, and the time put back: only the manifest and that file are made again. */
    prints(BUILD "touch -r other/lib.bin when; flip_byte other/lib.bin 5; touch -r when other/lib.bin; build "
                 "b.tar.zst; same_as_cold b.tar.zst",
           "2 made");
    prints(BUILD "flip_byte a.tar.zst 20000000; flip_byte b.tar.zst 20000000; build b.tar.zst; same_as_cold b.tar.zst",
           "1 made");
    ok(BUILD "for file in .store/cache/*/*; do flip_byte $file 50; done; build b.tar.zst; same_as_cold b.tar.zst\n"
             "build b.tar.zst --level 3; not cmp -s b.tar.zst cold.tar.zst; gpuroot diff b.tar.zst cold.tar.zst");
}

static void expect_change_noticed(bool through_mapping)
{
    ok("mkdir p; echo before >p/file");
    AUTO_CLOSE int fd = open("p/file", O_RDWR);
    char *mapped = mmap(NULL, 6, PROT_WRITE, MAP_SHARED, fd, 0);
    cr_assert(mapped != MAP_FAILED);
    mapped[0] = 'B'; /* only the first write to a mapped page changes the file's times */

    AUTO_ERROR struct error err = {0};
    struct work work = {.threads = 2};
    g_autoptr(GPtrArray) installs = strings_new();
    strings_add(installs, "p=p");
    g_setenv("GPUROOT_STORE", ".store", TRUE);
    g_autoptr(Plan) plan = build_plan(&(struct request){.installs = installs, .no_host = true}, &err);
    g_autoptr(Manifest) manifest = plan ? build_manifest(plan, &work, &err) : NULL;
    cr_assert(manifest);
    AUTO_PACKED struct packed linked = {0};
    ok("ln p/file another-name");
    cr_assert(archive_pack(plan, manifest, 1, NULL, "fine", &work, &linked, &err), "%s", err.message);
    if (through_mapping)
        mapped[1] = 'E';
    else
        ok("echo after. >p/file");

    AUTO_PACKED struct packed packed = {0};
    cr_assert_not(archive_pack(plan, manifest, 1, NULL, "out", &work, &packed, &err));
    cr_assert(strstr(err.message, "p/file changed while it was being packed"), "%s", err.message);
}

Test(archive, a_source_that_is_rewritten_is_an_error)
{
    expect_change_noticed(false);
}

Test(archive, so_is_one_that_changes_without_a_trace_in_its_times)
{
    expect_change_noticed(true);
}

#define KEYS                                                                                                           \
    "for k in key other; do openssl genpkey -algorithm ed25519 -out $k.pem; openssl pkey -in $k.pem -pubout -out "     \
    "$k.pub; done\n"

Test(archive, signatures)
{
    ok(KEYS
       "sample_archive a.tar.zst; gpuroot sign a.tar.zst --key key.pem; gpuroot unpack a.tar.zst --key key.pub -o t\n"
       "{ printf '\\xef\\xbb\\xbf'; sed 's/^/  /; s/$/\\r\\n/' key.pub; } >pasted.pub; gpuroot verify t --key "
       "pasted.pub --signature a.tar.zst.sig",
       "signature is good");
    fails(1, "gpuroot unpack a.tar.zst --key other.pub -o u",
          "is not a signature of a.tar.zst by the key in other.pub");
    fails(1, "echo more >sample/new; pack --add sample=sample -o a.tar.zst; gpuroot verify a.tar.zst --key key.pub",
          "is not a signature");
    fails(2, "rm a.tar.zst.sig; gpuroot verify a.tar.zst --key key.pub", "a.tar.zst.sig: No such file");
    fails(2, "gpuroot sign a.tar.zst --key key.pub", "not an Ed25519 private key");
    ok("test ! -e u");
}

Test(archive, the_manuals_check_with_stock_tools)
{
    ok(KEYS "mv key.pub release.pub; sample_archive sysroot.tar.zst; gpuroot sign sysroot.tar.zst --key key.pem\n"
            "sed -n '/^## Checking without gpuroot/,/^## D/p' $REPOSITORY/docs/air-gap.md | sed -n "
            "'/^```sh/,/^```$/{/```/d;p}' >check; bash -e check",
       "Signature Verified Successfully");
    fails(1, "flip_byte sysroot.tar.zst 600000; rm -r tree; bash -e check", "big.bin: FAILED");
}

Test(archive, deltas)
{
    ok("sample_archive old.tar.zst 20000000; echo new >sample/include/h1.h; pack --add sample=sample -o new.tar.zst\n"
       "gpuroot delta old.tar.zst new.tar.zst -o d; [ $(stat -c %s d) -lt 10000 ]; gpuroot patch old.tar.zst d -o "
       "patched.tar.zst; cmp new.tar.zst patched.tar.zst");
    fails(1, "gpuroot patch new.tar.zst d -o x", "new.tar.zst is the wrong base: it has the ID");
    fails(1, "cp old.tar.zst bad.tar.zst; flip_byte bad.tar.zst 600000; gpuroot patch bad.tar.zst d -o x",
          "sample/lib/big.bin");
    fails(1, "head -c -1 d >short; gpuroot patch old.tar.zst short -o x", "truncated");
    fails(2, "gpuroot patch old.tar.zst d -o old.tar.zst", "both an input and the output");
    fails(2, "zstd -qdc old.tar.zst | zstd -q >plain.tar.zst; gpuroot delta plain.tar.zst new.tar.zst -o x",
          "no frame index");
    prints("leftovers; test ! -e x", "");
}

/* These files are never made again: every later release must open them. */
Test(archive, format_1_opens)
{
    prints("cp $REPOSITORY/tests/fixtures/format-1/* .; gpuroot unpack old.tar.zst --key key.pub --expect "
           "f844d6a1cd8c273a21b76d384e2dfc740ea5736c1e661a020e68f152828f763d -o t >/dev/null\n"
           "gpuroot patch old.tar.zst update.delta -o new.tar.zst >/dev/null; sha256sum <new.tar.zst\n"
           "gpuroot verify new.tar.zst --key key.pub >/dev/null; cat t/sample/include/greeting.h; t/sample/bin/greet",
           "93e16b96fcd7f49d64a97485177fad1fff294abdb2184e03d8bb422e2f97b4a5  -\n#define GREETING \"hello\"\nhello");
}
