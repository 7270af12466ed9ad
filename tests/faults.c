/* Kills, full disks, I/O errors, crowds and corruption. docs/air-gap.md gives these counts. */
#include "support/support.h"

#include "archive/archive.h"
#include "archive/delta.h"

SUITE(faults);

/* strace stops the program at its Nth call of a kind, which lands in the same place on every run. */
#define AT_CALL                                                                                                        \
    "export ASAN_OPTIONS=detect_leaks=0:exitcode=99; RANDOM=7\n"                                                       \
    "sample_archive old.tar.zst 3000000; echo new >sample/include/h1.h; pack -q --add sample=sample -o new.tar.zst "   \
    ">/dev/null\n"                                                                                                     \
    "gpuroot delta old.tar.zst new.tar.zst -o delta >/dev/null\n"                                                      \
    "jobs=('build -q --no-host --no-smoke --add sample=sample -o out/a.tar.zst' 'unpack new.tar.zst -o out/tree' "     \
    "'unpack new.tar.zst' 'patch old.tar.zst delta -o out/a.tar.zst')\n"                                               \
    "reset() { rm -rf out .store; mkdir out; cp old.tar.zst out/a.tar.zst; }\n"                                        \
    "for j in 0 1 2 3; do reset; strace -o calls$j -e $CALLS gpuroot -j1 ${jobs[j]} >/dev/null; done\n"                \
    "strike() {\n"                                                                                                     \
    "    local j=$((RANDOM % 4)) status=0 lines call nth; reset; lines=$(grep -c '(' calls$j); n=$((RANDOM % lines + " \
    "1))\n"                                                                                                            \
    "    call=$(sed -n \"${n}s/(.*//p\" calls$j); nth=$(head -n $n calls$j | grep -c \"^$call(\")\n"                   \
    "    { strace -o /dev/null -e $call -e inject=$call:$1:when=$nth gpuroot -j1 ${jobs[j]}; } >log 2>&1 || "          \
    "status=$?\n"                                                                                                      \
    "    echo $status >>statuses\n"                                                                                    \
    "    cmp -s out/a.tar.zst old.tar.zst || cmp out/a.tar.zst new.tar.zst\n"                                          \
    "    for tree in out/tree .store/trees/*; do [ ! -e $tree ] || gpuroot verify $tree >/dev/null; done\n"            \
    "    [ $1 = signal=KILL ] || [ -z \"$(leftovers)\" ]\n"                                                            \
    "    rm -rf out/tree; gpuroot ${jobs[j]} >/dev/null; [ -z \"$(leftovers | grep -v /cache/)\" ] || { echo $j "      \
    "$call $nth; leftovers; false; }\n"                                                                                \
    "}\n"

Test(faults, a_hundred_kills)
{
    prints("CALLS=mkdir,pwrite64,rename,link,fsync,syncfs,fchmod,unlink,rmdir\n" AT_CALL
           "for i in $(seq 100); do strike signal=KILL; done; sort statuses | uniq -c | xargs",
           "100 137");
}

Test(faults, interruptions_and_io_errors)
{
    prints("CALLS=pwrite64,fsync,syncfs,rename\n" AT_CALL
           "for i in $(seq 20); do strike signal=INT; done; sort -u statuses; rm statuses\n"
           "for i in $(seq 20); do strike error=EIO; done; not grep -v '^[02]$' statuses; [ $(grep -c 2 statuses) -ge "
           "15 ]",
           "130");
}

Test(faults, a_full_disk)
{
    ok("sample_archive a.tar.zst 20000000; mkdir small; cat >script <<'END'\n"
       "echo older >small/a.tar.zst\n"
       "full() { status=0; gpuroot \"$@\" 2>log || status=$?; [ $status = 2 ]; grep 'No space left' log; [ -z \"$(find "
       "small -type f -size +1 ! -name a.tar.zst)\" ]; }\n"
       "full build -q --no-host --no-smoke --add sample=sample -o small/a.tar.zst; full unpack a.tar.zst -o "
       "small/tree\n"
       "full export a.tar.zst --format registry -o small/registry; [ \"$(ls -A small)\" = a.tar.zst ]; cat "
       "small/a.tar.zst\n"
       "GPUROOT_STORE=small/store full unpack a.tar.zst\n"
       "END\n"
       "bwrap --dev-bind / / --size 2000000 --tmpfs $PWD/small bash -e script",
       "older");
}

Test(faults, no_thread_can_be_started)
{
    ok("sample_archive a.tar.zst 20000000; ASAN_OPTIONS=detect_leaks=0 as_user prlimit --nproc=1 gpuroot build "
       "--no-host --no-smoke --add sample=sample -o b.tar.zst; cmp a.tar.zst b.tar.zst");
}

Test(faults, sixteen_at_once_unpack_once)
{
    prints("sample_archive a.tar.zst 30000000; export ASAN_OPTIONS=detect_leaks=0\n"
           "for i in $(seq 16); do strace -f -o calls$i -e syncfs gpuroot unpack a.tar.zst >path$i & pids+=($!); done; "
           "for pid in ${pids[@]}; do wait $pid; done\n"
           "cat calls* | grep -c 'syncfs('; sort -u path* | wc -l; gpuroot verify $(cat path1) >/dev/null; leftovers",
           "1\n1");
}

static void corrupt(GRand *random, GBytes *original, const char *path)
{
    size_t size = g_bytes_get_size(original);
    g_autofree uint8_t *data = g_memdup2(g_bytes_get_data(original, NULL), size);
    /* Most of the structure is near the two ends. */
    size_t reach = g_rand_boolean(random) ? size : MIN(size, 3000);
    size_t at = (size_t)g_rand_int_range(random, 0, (gint32)reach);
    at = g_rand_boolean(random) ? at : size - 1 - at;
    int kind = g_rand_int_range(random, 0, 4);
    data[at] ^= 1U << g_rand_int_range(random, 0, 8);
    for (size_t i = at + 1; kind == 1 && i < MIN(size, at + 64); i++)
        data[i] = (uint8_t)g_rand_int(random);
    struct error err = {0};
    (void)unlink(path);
    cr_assert(file_write(path, data, kind == 2 ? at : size, 0644, &err));
}

Test(faults, a_thousand_corruptions)
{
    ok("sample_archive old.tar.zst; echo new >sample/include/h1.h; pack --add sample=sample -o new.tar.zst; gpuroot "
       "delta old.tar.zst new.tar.zst -o delta");
    AUTO_ERROR struct error setup = {0};
    g_autoptr(Archive) old = archive_load("old.tar.zst", &setup);
    g_autoptr(GBytes) archive = file_read("old.tar.zst", 64 * MIB, &setup);
    g_autoptr(GBytes) delta = file_read("delta", 64 * MIB, &setup);
    cr_assert(old && archive && delta);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct work work = {.threads = 2};
    for (int round = 0; round < 1000; round++) {
        AUTO_ERROR struct error err = {0};
        struct delta_summary summary;
        corrupt(random, round % 5 ? archive : delta, "bad");
        g_autoptr(Archive) bad = round % 5 ? archive_load("bad", &err) : NULL;
        bool accepted = round % 5 ? bad && archive_unpack_to(bad, "out", &work, &err)
                                  : delta_apply(old, "bad", "out", &work, &summary, &err);
        cr_assert(!accepted && err.message && access("out", F_OK) != 0, "round %d", round);
    }
    prints("leftovers", "");
}
