#include "support/support.h"

SUITE(store);

#define TWO                                                                                                            \
    "sample_archive a.tar.zst; echo new >sample/include/h1.h; pack -q --add sample=sample -o b.tar.zst >/dev/null\n"   \
    "a=$(gpuroot unpack a.tar.zst); b=$(gpuroot unpack b.tar.zst)\n"

Test(store, trees_are_read_only_and_share_equal_files)
{
    ok(TWO "[ $a/sample/lib/big.bin -ef $b/sample/lib/twin.bin ]; not test $a/sample/include/h1.h -ef "
           "$b/sample/include/h1.h\n"
           "[ -z \"$(find $a -type f -perm /222)\" ]; id=${a##*/}; gpuroot verify ${id:0:6}; gpuroot inspect ${id^^}; "
           "gpuroot store list | grep -c sample",
       "\n2\n");
    fails(2, "gpuroot verify 0123456", "not an archive, a directory or an ID in the store");
}

Test(store, a_changed_tree_is_unpacked_again_and_spoils_no_other)
{
    ok(TWO
       "file=$a/sample/lib/big.bin; chmod u+w $file; flip_byte $file 9; not gpuroot verify ${a##*/}\n"
       "gpuroot env ${a##*/} >/dev/null; gpuroot verify $a; rm -f $a/manifest.json; gpuroot env ${a##*/} >/dev/null\n"
       "chmod u+w $file; flip_byte $file 9; touch -d @946684800 $file; chmod u-w $file; rm -r $b; gpuroot verify "
       "$(gpuroot unpack b.tar.zst)\n"
       "rm $a/sample/LICENSE a.tar.zst; not gpuroot env ${a##*/}",
       "missing sample/LICENSE", "restore it with");
    fails(1, "cp b.tar.zst c.tar.zst; flip_byte c.tar.zst 600000; gpuroot unpack c.tar.zst",
          "changed sample/lib/big.bin");
}

Test(store, gc_goes_by_age_or_size_and_spares_what_is_in_use)
{
    prints(TWO
           "gone() { gpuroot store gc --json \"$@\" | jq -r '[.removed[].path] | join(\" \")'; }\n"
           "[ -z $(gone) ]; [ -z $(gone --max-size 2MB) ]; touch -d '40 days ago' .store/locks/${a##*/}; [ $(gone) = "
           "$a ]; gpuroot verify $b >/dev/null\n"
           "gpuroot unpack a.tar.zst >/dev/null; touch -d '2 hours ago' .store/locks/${b##*/}; [ $(gone --older-than "
           "90m) = $b ]\n"
           "mkfifo started stop; gpuroot run a.tar.zst -- sh -c 'echo >started; read -r x <stop' & read -r <started\n"
           "[ -z $(gone --max-size 0) ]; gpuroot store list | grep -o 'in use'; echo >stop; wait $!\n"
           "[ $(gone --max-size 0) = $a ]; find .store/objects .store/trees -mindepth 1 2>&- || true",
           "in use");
    fails(2, "gpuroot store gc --older-than soon", "write it like");
}
