#!/usr/bin/env bash
# Not another tree under its name, and for the smoke test not one changed without a trace.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
next_release b.tar.zst
a=$(gpuroot unpack a.tar.zst)
b=$(gpuroot unpack b.tar.zst)

rm -rf "$a"
cp -a "$b" "$a"
gpuroot env "${a##*/}" --json | jq -r .id | is "${a##*/}"
is '#define VALUE 1' <"$a/sample/include/h1.h"

gpuroot unpack a.tar.zst -o tree
flip_byte tree/sample/include/h2.h 3
touch -d @946684800 tree/sample/include/h2.h
exits 1 gpuroot smoke tree
says 'changed sample/include/h2.h'
