#!/usr/bin/env bash
# Not from a program that is running, nor a file that someone left in the tree.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
tree=$(gpuroot unpack a.tar.zst)
mkfifo started stop
# shellcheck disable=SC2016 # for the inner shell
gpuroot run a.tar.zst -- sh -c 'echo >started; read -r x <stop; read -r line </sample/include/h1.h; echo "$line"' >line &
running=$!
read -r <started

# Sizes and times stay right, so only the bytes tell.
before=$(stat -c %i "$tree/sample/include/h1.h")
chmod u+w "$tree/sample/lib/big.bin"
flip_byte "$tree/sample/lib/big.bin" 9
touch -d @946684800 "$tree/sample/lib/big.bin"
chmod u-w "$tree/sample/lib/big.bin"
exits 1 gpuroot verify "$tree"
gpuroot unpack a.tar.zst
gpuroot verify "$tree"

rm -rf "$tree/sample/bin"
echo mine >"$tree/sample/notes"
gpuroot env a.tar.zst >/dev/null
gpuroot verify "$tree"
cat .store/strays/*/sample/notes | is mine
stat -c %i "$tree/sample/include/h1.h" | is "$before"
echo >stop
wait $running
is "$(head -n 1 "$tree/sample/include/h1.h")" <line
