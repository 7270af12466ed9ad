#!/bin/sh
# Starts the program through the tree's own loader, so that it needs no library of the machine.
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
exec "$root"/@loader@ --inhibit-cache --library-path "$root"/@libc@:"$root"/usr/lib/gpuroot \
    "$root"/@program@ @arguments@ "$@"
