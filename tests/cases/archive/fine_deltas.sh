#!/usr/bin/env bash
# A library that moved a little costs little, under a new name too. The result is the very bytes, or a message.
. "${0%/*}/../../support/case.sh"

mkdir -p p/lib
noise 1 20000000 >p/lib/libx.so.1.1
noise 2 1500000 >p/lib/other
pack -q --add p=p -o old.tar.zst >/dev/null
(echo shifted && cat p/lib/libx.so.1.1) >p/lib/libx.so.1.2
rm p/lib/libx.so.1.1
seq 300000 >>p/lib/other
pack -q --add p=p -o new.tar.zst >/dev/null

gpuroot delta old.tar.zst new.tar.zst -o plain
stat -c %s plain | at_least 20000000
gpuroot delta old.tar.zst new.tar.zst -o fine --fine
stat -c %s fine | at_most 400000
gpuroot delta old.tar.zst new.tar.zst -o again --fine -j1
cmp fine again
gpuroot patch old.tar.zst fine -o patched.tar.zst
cmp new.tar.zst patched.tar.zst

for offset in 150 -1 -30 -5000 -50000; do
    cp fine bad
    flip_byte bad $offset
    exits 1 gpuroot patch old.tar.zst bad -o x
    says damaged
done

# A zstd that compresses otherwise.
cat >other.c <<'END'
#include <zstd.h>
size_t ZSTD_compress2(ZSTD_CCtx *c, void *to, size_t room, const void *from, size_t size) { return ZSTD_compress(to, room, from, size, 7); }
END
gcc -shared -fPIC other.c -o other.so
LD_PRELOAD=$PWD/other.so ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 exits 2 gpuroot patch old.tar.zst fine -o x
says 'needs the encoder that made its archive' 'without --fine'
test ! -e x
leftovers | is_empty
