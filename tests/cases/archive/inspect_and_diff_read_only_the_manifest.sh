#!/usr/bin/env bash
# So damage further on does not stop them.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
cp a.tar.zst b.tar.zst
flip_byte b.tar.zst 600000
gpuroot diff a.tar.zst b.tar.zst
gpuroot inspect b.tar.zst | grep -E '^sample {19}47 files  1.20 MB  #{26,27}\.{1,2}  9[0-9]%$'
