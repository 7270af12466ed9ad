#!/usr/bin/env bash
# The depfile check does not lean on the sandbox.
. "${0%/*}/../../support/case.sh"

need_cuda
quick_cuda leaky
touch outside.h
rewrite leaky/include/cuda_runtime.h "1i #include \"$PWD/outside.h\""
exits 1 gpuroot build --cuda leaky --arch sm_80 --sandbox none
says 'outside.h, which is not in the manifest'
