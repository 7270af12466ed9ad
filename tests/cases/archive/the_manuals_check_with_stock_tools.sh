#!/usr/bin/env bash
# The lines in docs/air-gap.md, as written.
. "${0%/*}/../../support/case.sh"

make_key release
sample_archive sysroot.tar.zst
gpuroot sign sysroot.tar.zst --key release.pem
sed -n '/^## Checking without gpuroot/,/^## D/p' "$REPOSITORY/docs/air-gap.md" | code_block sh >check
bash -e check | has 'Signature Verified Successfully'

flip_byte sysroot.tar.zst 600000
rm -r tree
exits 1 bash -e check
says 'big.bin: FAILED'
