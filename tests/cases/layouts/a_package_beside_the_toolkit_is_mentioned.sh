#!/usr/bin/env bash
# An NCCL that a named toolkit does not hold is not taken in silence.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
nccl n/include/nccl.h 21
library n/lib/libnccl.so.2 libnccl.so.2
END
NCCL_HOME=$PWD/n ok gpuroot build --cuda c --no-host --dry-run -v
says "also saw nccl at $PWD/n" '--nccl selects it'
said | lacks libnccl
