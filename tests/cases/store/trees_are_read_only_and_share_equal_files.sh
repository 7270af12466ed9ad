#!/usr/bin/env bash
# And are named by any start of their ID.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
next_release b.tar.zst
a=$(gpuroot unpack a.tar.zst)
b=$(gpuroot unpack b.tar.zst)
test "$a/sample/lib/big.bin" -ef "$b/sample/lib/twin.bin"
differ "$a/sample/include/h1.h" "$b/sample/include/h1.h"
find "$a" -type f -perm /222 | is_empty

id=${a##*/}
gpuroot verify "${id:0:6}"
gpuroot inspect "${id^^}"
gpuroot store list | grep -c sample | is 2
exits 2 gpuroot verify 0123456
says 'not an archive, a directory or an ID in the store'
