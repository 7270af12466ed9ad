#!/usr/bin/env bash
# conda-forge's real CUDA 12, and nothing else of its environment.
. "${0%/*}/../../support/case.sh"

need_tools cuda12
gpuroot build --cuda "$TOOLS/cuda12" --arch sm_80 -o conda.tar.zst -v | has 'cuda 12.6  nccl 2.' 'passed  nccl-version'
listing conda.tar.zst cuda/bin/ |
    is '__nvcc_device_query bin2c crt/link.stub crt/prelink.stub cudafe++ fatbinary nvcc nvcc.profile nvlink ptxas'
tar -tf conda.tar.zst | grep -E '^(cuda|nccl)/' | lacks 'conda|zstd|libz|stdc[+]|asan|bfd'
