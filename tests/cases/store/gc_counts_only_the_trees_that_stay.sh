#!/usr/bin/env bash
# One that is too large takes no other with it, and a pinned one takes its room first.
. "${0%/*}/../../support/case.sh"

declare -A trees
for megabytes in 1 2 9; do
    mkdir $megabytes
    noise $megabytes ${megabytes}000000 >$megabytes/data
    pack -q --add part=$megabytes -o $megabytes.tar.zst >/dev/null
    trees[$megabytes]=$(gpuroot unpack $megabytes.tar.zst)
    sleep 1
done
removed() { gpuroot store gc --json --max-size "$1" | jq -r '.removed[].path'; }
removed 4M | is "${trees[9]}"
gpuroot store pin "${trees[1]##*/}"
removed 2.5M | is "${trees[2]}"
