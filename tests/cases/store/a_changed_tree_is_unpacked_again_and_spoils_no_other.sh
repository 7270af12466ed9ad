#!/usr/bin/env bash
# From the archive that it came from, while that is still there.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
next_release b.tar.zst
a=$(gpuroot unpack a.tar.zst)
b=$(gpuroot unpack b.tar.zst)
id=${a##*/} file=$a/sample/lib/big.bin

chmod u+w "$file"
flip_byte "$file" 9
exits 1 gpuroot verify "$id"
gpuroot env "$id" >/dev/null
gpuroot verify "$a"
rm -f "$a/manifest.json"
gpuroot env "$id" >/dev/null

# A shared file that was changed without a trace is not given to a new tree.
chmod u+w "$file"
flip_byte "$file" 9
touch -d @946684800 "$file"
chmod u-w "$file"
rm -rf "$b"
gpuroot verify "$(gpuroot unpack b.tar.zst)"

rm -f "$a/sample/LICENSE" a.tar.zst
exits 1 gpuroot env "$id"
says 'missing sample/LICENSE' 'restore it with'

cp b.tar.zst c.tar.zst
flip_byte c.tar.zst 600000
exits 1 gpuroot unpack c.tar.zst
says 'changed sample/lib/big.bin'
