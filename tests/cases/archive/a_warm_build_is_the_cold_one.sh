#!/usr/bin/env bash
# What is remembered saves work, and never changes a byte.
. "${0%/*}/../../support/case.sh"

sample_tree sample 40000000
mkdir other
noise 2 3000000 >other/lib.bin
sleep 2.2 # a file that has only just changed is not remembered
options=(-q --no-host --no-smoke --add sample=sample --add other=other)
frames_made() { gpuroot build "${options[@]}" --json -o "$@" | jq '.frames - .frames_reused'; }
same_as_cold() {
    GPUROOT_STORE=$(mktemp -d -p .) frames_made cold.tar.zst
    cmp cold.tar.zst "$1"
}

frames_made a.tar.zst
before=$(stat -c '%i %Z' a.tar.zst)
traced -f -o calls -e openat gpuroot build "${options[@]}" -o a.tar.zst
stat -c '%i %Z' a.tar.zst | is "$before"
lacks 'big.bin|h1.h' <calls
frames_made b.tar.zst | is 0
cmp a.tar.zst b.tar.zst

# The same size, and the time put back: only the manifest and that file are made again.
touch -r other/lib.bin when
flip_byte other/lib.bin 5
touch -r when other/lib.bin
frames_made b.tar.zst | is 2
same_as_cold b.tar.zst

flip_byte a.tar.zst 20000000
flip_byte b.tar.zst 20000000
rm cold.tar.zst
frames_made b.tar.zst | is 1
same_as_cold b.tar.zst

for file in .store/cache/*/*; do flip_byte "$file" 50; done
frames_made b.tar.zst
same_as_cold b.tar.zst
frames_made b.tar.zst --level 3
differ b.tar.zst cold.tar.zst
gpuroot diff b.tar.zst cold.tar.zst
