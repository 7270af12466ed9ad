#!/usr/bin/env bash
# Hidden data, a bomb of zeros, and a manifest that would fill the memory.
. "${0%/*}/../../support/case.sh"

refused() {
    exits 1 gpuroot verify x.tar.zst
    says "$1"
    exits 1 gpuroot unpack x.tar.zst -o in/tree
    says "$1"
    find in -mindepth 1 | is_empty
    echo ./* | is './in ./sample ./sound.tar.zst ./x.tar.zst'
}
mkdir in
sample_archive sound.tar.zst
rm sound.tar.zst.report.json

{ zstd -qdc sound.tar.zst; echo hidden; } | zstd -q >x.tar.zst
refused 'data follows the end'
{ zstd -qdc sound.tar.zst; head -c 1G /dev/zero; } | zstd -q1 >x.tar.zst
refused 'more data than its manifest lists'
python3 -c 'print("[" + "[]," * 9000000 + "0]")' >manifest.json
tar --zstd --remove-files -cf x.tar.zst manifest.json
refused 'passes the limit'
