#!/usr/bin/env bash
# Its lock may not be seen from here, so only age tells that it is dead.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
mkdir -p .store/trees
as_another_machine() { bwrap --dev-bind / / --unshare-uts --hostname elsewhere "$@"; }
ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 exits 137 as_another_machine strace -f -o /dev/null -e inject=syncfs:signal=KILL gpuroot unpack a.tar.zst
partial=$(leftovers)
test -d "$partial"

gpuroot unpack a.tar.zst
gpuroot store gc
test -d "$partial"
touch -d '2 days ago' "$partial"
gpuroot store gc
leftovers | is_empty
