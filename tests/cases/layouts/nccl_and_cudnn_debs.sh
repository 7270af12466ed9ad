#!/usr/bin/env bash
# Only their own files of /usr, through alternatives.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
file usr/include/stdio.h
nccl usr/include/nccl.h
library usr/lib/x86_64-linux-gnu/libnccl.so.2.20.1 libnccl.so.2
file usr/doc/NCCL-SLA.txt
file usr/include/x86_64-linux-gnu/cudnn_v9.h nine
link etc/alternatives/libcudnn -> ../../usr/include/x86_64-linux-gnu/cudnn_v9.h
link usr/include/cudnn.h -> ../../etc/alternatives/libcudnn
library usr/lib/x86_64-linux-gnu/libcudnn.so.9 libcudnn.so.9
END
pack -q --cuda c --nccl usr --cudnn usr/lib/x86_64-linux-gnu -o a.tar.zst --dir t
listing a.tar.zst | xargs -n1 | is "$(flat_cuda | xargs -n1)" cudnn/include/cudnn{,_v9}.h cudnn/lib/libcudnn.so{,.9} \
    licenses/nccl/License.txt nccl/include/nccl.h nccl/lib/libnccl.so{,.2,.2.20.1}
is nine <t/cudnn/include/cudnn.h
pack --cuda c --cudnn usr --dry-run --why cudnn/include/cudnn.h |
    has 'source: ' $'usr/include/cudnn.h\n  really: ' $'cudnn_v9.h\n  rule:   recipe cudnn: take include'
