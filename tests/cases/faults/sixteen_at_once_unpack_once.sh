#!/usr/bin/env bash
# And all get the whole tree.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst 30000000
children=()
for i in $(seq 16); do
    traced -f -o "calls$i" -e syncfs gpuroot unpack a.tar.zst >"path$i" &
    children+=($!)
done
for child in "${children[@]}"; do wait "$child"; done
cat calls* | grep -c 'syncfs(' | is 1
sort path* | uniq -c | awk '{ print $1 }' | is 16
gpuroot verify "$(cat path1)"
leftovers | is_empty
