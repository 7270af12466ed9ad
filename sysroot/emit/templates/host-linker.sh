#!/bin/sh
# Starts the linker through the tree's own loader, so that it needs no library of the machine.
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
# Bazel names every library itself.
if [ -z "${GPUROOT_DECLARED_ONLY:-}" ] && [ -f "$root/gpuroot/link-flags.sh" ]; then
    # shellcheck source=/dev/null
    . "$root/gpuroot/link-flags.sh"
fi
# A split export keeps the large linkers in a part of their own.
home=$root
[ -f "$home"/@program@ ] || home=${GPUROOT_LINKERS:-$root}
exec "$root"/@loader@ --inhibit-cache --library-path "$root"/@libc@:"$root"/usr/lib/gpuroot:"$home"/usr/lib/gpuroot \
    "$home"/@program@ @arguments@ -L"$root"/gpuroot/libexec -rpath-link "$root"/usr/lib/gpuroot "$@"
