#!/usr/bin/env bash
# The kernel and the all-reduce really run.
. "${0%/*}/../../support/case.sh"

need_cuda
has_nvidia_gpu || skip 'an NVIDIA GPU'
gpuroot smoke "$(shared_tree nccl).tar.zst" --require-gpu | has 'passed  kernel' 'passed  nccl-all-reduce'
