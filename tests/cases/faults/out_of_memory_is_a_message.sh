#!/usr/bin/env bash
# At each limit a job either passes or says that memory ran out. It never crashes, nor calls a sound archive damaged.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst 20000000
# limited MB COMMAND...: AddressSanitizer reserves terabytes of addresses, so its own limit serves there.
limited() {
    if grep -qa __asan_init "$SCRATCH/bin/gpuroot"; then
        ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=$(($1 / 6)) gpuroot "${@:2}"
    else
        prlimit --as=$(($1 << 20)) gpuroot "${@:2}"
    fi
}
for megabytes in $(seq 64 8 160); do
    for job in 'verify a.tar.zst' 'build --no-host --no-smoke --rehash --add sample=sample -o b.tar.zst'; do
        read -ra words <<<"$job"
        status=0
        limited "$megabytes" -q "${words[@]}" >log 2>&1 || status=$?
        echo $status >>statuses
        [ $status = 0 ] || has memory <log
    done
done
sort -u statuses | is 0 2
