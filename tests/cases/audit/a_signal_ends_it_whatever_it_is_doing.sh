#!/usr/bin/env bash
# It catches no signal, so the kernel ends it.
. "${0%/*}/../../support/case.sh"

mkfifo log
gpuroot audit log &
exec 3>log # returns once audit reads
caught=$(awk '$1 == "SigCgt:" { print $2 }' "/proc/$!/status")
hup_int_term=$((1 << 0 | 1 << 1 | 1 << 14))
echo $((16#$caught & hup_int_term)) | is 0
kill -TERM $!
status=0
wait $! || status=$?
echo $status | is 143
