#!/usr/bin/env bash
# The kernel really runs.
. "${0%/*}/../../support/case.sh"

need_rocm
has_amd_gpu || skip 'an AMD GPU'
gpuroot smoke "$(shared_tree rocm).tar.zst" --require-gpu | has 'passed  kernel'
