#!/usr/bin/env bash
# And NO_COLOR turns colour off there.
. "${0%/*}/../../support/case.sh"

sample_tree s
on_a_terminal() { TERM=xterm script -qec "stty cols 80; gpuroot $*" /dev/null; }

ok on_a_terminal build --no-host --no-smoke --add s=s
grep -q 'packing .* of ' <<<"$(printed)"
ok pack --add s=s -o again.tar.zst
said | lacks $'\e|\r|packing'

exits 2 on_a_terminal verify x
says $'\e[1;31m'
NO_COLOR=1 exits 2 on_a_terminal verify x
said | lacks $'\e'
