#!/usr/bin/env bash
# Even where it looks like a wheel's, or like a directory of the toolkit.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program r/bin/tool
link r/arch/bin -> ../bin
link other -> r
cuda opt/kit
link opt/cu12 -> kit
nccl opt/nccl/include/nccl.h
library opt/nccl/lib/libnccl.so.2 libnccl.so.2
file targets/extra/include/cublas.h
file include/unrelated.h
END
farm r farm
id=$(id_of --add p=r)
for root in other farm; do
    pack --add p=$root --expect "$id" --dir $root.tree
    cmp r/bin/tool $root.tree/p/bin/tool
done
id=$(id_of --cuda opt/kit)
id_of --cuda opt/cu12 | is "$id"
pack -q --cuda opt/kit --cuda targets/extra -o a.tar.zst
listing a.tar.zst cuda/include/ | is 'cublas.h cuda.h cuda_runtime.h'
