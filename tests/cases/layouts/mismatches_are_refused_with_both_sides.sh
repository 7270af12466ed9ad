#!/usr/bin/env bash
# Another CUDA, another version, and a missing library.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
nccl n/include/nccl.h
library n/lib/libnccl.so.2 libnccl.so.2 libcudart.so.12
nccl m/include/nccl.h
library m/lib/libnccl.so.2.21.5 libnccl.so.2
nccl l/include/nccl.h
library l/lib/libnccl.so.2 libnccl.so.2 libabsent.so.1
END
exits 2 pack --cuda c --nccl n
says 'nccl needs libcudart.so.12, but cuda 13.0 has libcudart.so.13' '--without nccl'
exits 2 pack --cuda c --nccl m
says 'nccl.h is version 2.20.1, but its library' 'is version 2.21.5'
exits 2 pack --cuda c --nccl l
says libnccl.so 'needs libabsent.so.1'
