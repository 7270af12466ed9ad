#!/usr/bin/env bash
# One thread then does all the work.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst 20000000
ASAN_OPTIONS=detect_leaks=0 as_user prlimit --nproc=1 gpuroot build --no-host --no-smoke --add sample=sample -o b.tar.zst
cmp a.tar.zst b.tar.zst
