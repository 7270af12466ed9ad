#!/usr/bin/env bash
# And a build that fails it leaves nothing.
. "${0%/*}/../../support/case.sh"

need_cuda
cuda_install broken
mkdir out

mv broken/nvvm/bin/cicc .
exits 1 gpuroot build --cuda broken --arch sm_80 -o out
says 'has no nvvm/bin/cicc' 'compile check' 'cicc: not found'

mv cicc broken/nvvm/bin
rewrite "$(find broken/include -name device_radix_sort.cuh)" '1i #include <absent/header.h>'
exits 1 gpuroot build --cuda broken --arch sm_80 -o out --dir tree --json
says device_radix_sort.cuh 'absent/header.h: No such file' '"status": "failed"'

find out -mindepth 1 | is_empty
leftovers | is_empty
echo ./* | is './broken ./out'
