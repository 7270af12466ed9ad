#!/usr/bin/env bash
# That path is what unpack prints.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
tree=$(gpuroot unpack a.tar.zst)
gpuroot exec "$tree" -- gpuroot store gc --older-than 0s | has 'in use'
gpuroot env --format lua "$tree/" >/dev/null
gpuroot store gc --older-than 0s | has pinned

# A pin outlives its tree, and can still be removed.
chmod -R u+w "$tree"
rm -r "$tree"
gpuroot store unpin "${tree##*/}" | has unpinned
find "$GPUROOT_STORE/pins" -type f | is_empty
