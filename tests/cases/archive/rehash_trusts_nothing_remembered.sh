#!/usr/bin/env bash
# Neither the hashes nor the frames of an earlier build.
. "${0%/*}/../../support/case.sh"

sample_tree sample
sleep 2.2 # a file that has only just changed is never remembered
build() { traced -f -o calls -e openat gpuroot build -q --json --no-host --no-smoke --add sample=sample -o a.tar.zst "$@"; }
build >cold
has hashes-1 <calls
build | jq -e '.frames_reused == .frames'
remembered=$(grep -c sample/include/h2.h calls || true)
build --rehash | jq -c '[.sha256, .frames_reused]' | is "$(jq -c '[.sha256, 0]' cold)"
grep -c sample/include/h2.h calls | is $((remembered + 2)) # to hash it, and to pack it
