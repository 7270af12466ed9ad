#!/usr/bin/env bash
# Depfiles from the tree's compiler are clean, in the sandbox or not, and the machine's are not.
. "${0%/*}/../../support/case.sh"

need_cuda
tree=$(shared_tree cuda)
printf '#include <cuda.h>\n#include "my own.h"' >a.c
touch 'my own.h'
ln -s "$tree/cuda" link
gcc -M -MP -I"$PWD/link/include" a.c >host.d
gpuroot run "$tree" -- cc -M -I/cuda/include a.c >inside.d
"$tree/gpuroot/bin/cc" -M -I"$tree/cuda/include" a.c >env.d
gpuroot audit --sysroot "$tree" inside.d env.d | has 'no offending header'

causes() { printed | jq -r '.findings[] | .cause + " " + .path'; }
exits 1 gpuroot audit --json --sysroot "$tree.tar.zst" host.d
expected=$(causes)
causes | cut -d' ' -f1 | sort -u | is host-header symlink
sed 's/$/ \r/' host.d | exits 1 gpuroot audit --json -
causes | is "$expected"
