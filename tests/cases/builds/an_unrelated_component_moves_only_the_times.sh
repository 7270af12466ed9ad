#!/usr/bin/env bash
# ccache must see a new NCCL, whose header nvcc finds unasked. Bazel, which goes by bytes, must not.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
nccl old/include/nccl.h 20
nccl new/include/nccl.h 21
library old/lib/libnccl.so.2 libnccl.so.2
library new/lib/libnccl.so.2 libnccl.so.2
END
gpuroot build -q --no-smoke --cuda c --dir without
for nccl in old new; do
    gpuroot build -q --no-smoke --cuda c --nccl $nccl --dir $nccl.tree
    for directory in bin libexec bazel; do # tree.bzl is no action's input
        diff -r -x tree.bzl without/gpuroot/$directory $nccl.tree/gpuroot/$directory
    done
done
stat -c %Y {without,old.tree,new.tree}/gpuroot/bin/nvcc | sort -u | wc -l | is 3

# A new ptxas is nvcc's business, and not the C++ compiler's.
lay_out <<<'program c/bin/ptxas'
gpuroot build -q --no-smoke --cuda c --dir other
differ without/gpuroot/bin/nvcc other/gpuroot/bin/nvcc
cmp without/gpuroot/bin/c++ other/gpuroot/bin/c++
