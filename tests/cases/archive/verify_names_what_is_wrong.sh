#!/usr/bin/env bash
# In a tree and in an archive.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
gpuroot unpack a.tar.zst -o t
flip_byte t/sample/include/h1.h 3
rm t/sample/include/h2.h
echo x >t/sample/stray
mkdir t/targets
chmod -x t/sample/bin/tool
faults='changed sample/bin/tool, changed sample/include/h1.h, extra sample/stray, extra targets, missing sample/include/h2.h'
exits 1 gpuroot verify t
says "$faults"
find t -mindepth 1 -maxdepth 1 ! -name manifest.json -printf '%P\n' | tar --zstd -C t -cf b.tar.zst manifest.json -T -
exits 1 gpuroot verify b.tar.zst
says "$faults"
exits 1 gpuroot verify t --json
printed | jq -c '.faults[0]' | is '{"kind":"changed","path":"sample/bin/tool"}'

cp a.tar.zst c.tar.zst
flip_byte c.tar.zst 600000
exits 1 gpuroot verify c.tar.zst
says 'changed sample/lib/big.bin'
exits 1 gpuroot unpack c.tar.zst -o u
says 'changed sample/lib/big.bin'

cp a.tar.zst c.tar.zst
flip_byte c.tar.zst -1
exits 1 gpuroot verify c.tar.zst
says 'index is truncated or changed'
head -c 600000 a.tar.zst >c.tar.zst
exits 1 gpuroot unpack c.tar.zst -o u
says truncated
echo text >c.tar.zst
exits 2 gpuroot verify c.tar.zst
says 'not a gpuroot archive'
rewrite t/manifest.json 's/"format": 1/"format": 2/'
exits 2 gpuroot verify t
says 'has format 2' 'newer gpuroot'
leftovers | is_empty
test ! -e u
