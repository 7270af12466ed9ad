#!/bin/sh
# clang starts copies of itself, so it cannot go through the tree's loader as gcc does.
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
export LD_LIBRARY_PATH="$root/usr/lib/gpuroot"
exec "$root"/@program@ -no-canonical-prefixes @arguments@ "$@"
