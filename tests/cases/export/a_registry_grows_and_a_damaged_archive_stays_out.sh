#!/usr/bin/env bash
# What others put in the registry is kept.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
next_release b.tar.zst
lay_out <<<'file r/modules/gpuroot/metadata.json {"homepage": "kept", "versions": ["1.0"]}'
for name in a b a; do gpuroot export $name.tar.zst --format registry -o r; done
jq -r '.homepage, (.versions | length)' r/modules/gpuroot/metadata.json | is kept 3

flip_byte a.tar.zst 600000
for format in distdir registry spdx; do
    exits 1 gpuroot export a.tar.zst --format $format -o new/out
    says 'changed sample/lib/big.bin'
done
test ! -e new
