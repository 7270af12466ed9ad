#!/usr/bin/env bash
# On the command line.
. "${0%/*}/../../support/case.sh"

# refused TEXT ARGUMENT...
refused() {
    exits 2 gpuroot "${@:2}"
    says "$1"
}
refused "did you mean \`gpuroot build\`?" biuld
refused 'did you mean --cuda?' build --cdua x
refused 'did you mean --dry-run?' build --dry
refused '--cuda needs a value' build --cuda
refused 'was given nothing' build --cuda ''
refused 'choose from copy|hard' build --link soft
refused 'like sm_90' build --arch 90
refused 'a number from 1' build -j0

exits 2 gpuroot --json verify
printed | jq -r .error.hint | has 'for example: gpuroot verify'
exits 2 sh -c 'gpuroot --version >/dev/full'
says 'cannot write'
gpuroot --version | sed -E 's/[0-9]+/N/g' | is 'gpuroot N.N.N'
