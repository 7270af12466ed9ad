#!/usr/bin/env bash
# A large file that the store has is linked. Both its bytes and the archive's frames are still checked.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst 20000000
next_release b.tar.zst
gpuroot unpack a.tar.zst
cp -a .store pristine
fresh() { rm -rf .store && cp -a pristine .store; }

tree=$(traced -f -o calls -e pwrite64 gpuroot unpack b.tar.zst)
awk '/= [0-9]+$/ { sum += $NF } END { print sum }' calls | at_most 500000
gpuroot verify "$tree"

fresh
cp b.tar.zst bad.tar.zst
flip_byte bad.tar.zst 600000
exits 1 gpuroot unpack bad.tar.zst
says 'changed sample/lib/big.bin'

fresh
big=$(echo .store/trees/*/sample/lib/big.bin)
chmod u+w "$big"
flip_byte "$big" 9
touch -d @946684800 "$big"
chmod u-w "$big"
gpuroot verify "$(gpuroot unpack b.tar.zst)"
