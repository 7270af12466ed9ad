#!/usr/bin/env bash
# Depth, length, size and count, as docs/format.md states them.
. "${0%/*}/../../support/case.sh"

mkdir -p "deep/$(printf 'd/%.0s' $(seq 70))"
exits 2 pack --add p=deep
says 'deeper than the limit of 64'

name=$(printf 'n%.0s' $(seq 250))
lay_out <<<"file long/$name/$name/$name/$name/$name"
exits 2 pack --add p=long
says 'longer than the limit of 1024'

mkdir huge
truncate -s 2T huge/file
exits 2 pack --add p=huge
says 'limit of 1 TiB'

mkdir -p wide/{1..21}
for i in $(seq 20); do
    ln -s ../$((i + 1)) "wide/$i/a"
    ln -s ../$((i + 1)) "wide/$i/b"
done
exits 2 pack --add p=wide
says 'limit of 500000 files'

exits 2 pack --add p=/usr
says 'holds other software'
