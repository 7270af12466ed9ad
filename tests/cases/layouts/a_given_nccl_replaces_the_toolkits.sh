#!/usr/bin/env bash
# Whole, and `diff` shows it.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
nccl c/include/nccl.h 18
library c/lib/libnccl.so.2 libnccl.so.2
file c/include/nccl_old.h
nccl n/include/nccl.h 21
library n/lib/libnccl.so.2 libnccl.so.2
END
ok pack --cuda c --nccl n -o a.tar.zst
says 'nccl 2.21.1' '/n replaces the one in '
listing a.tar.zst | lacks nccl_old

pack -q --cuda c -o b.tar.zst
exits 1 gpuroot diff b.tar.zst a.tar.zst
says 'nccl 2.18.1 -> 2.21.1: 3 changed, 0 added, 3 removed' 'removed '{nccl,cuda}/include/nccl_old.h
gpuroot diff a.tar.zst a.tar.zst | is 'the same: both have one ID'
