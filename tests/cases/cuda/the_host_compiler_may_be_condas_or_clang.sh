#!/usr/bin/env bash
# Each passes the smoke test under nvcc.
. "${0%/*}/../../support/case.sh"

need_cuda
need_tools cuda12
quick_cuda quick
gpuroot build --cuda quick --host-cxx "$TOOLS"/cuda12/bin/*-g++ --arch sm_80 -o gcc.tar.zst | has 'host gcc 13' 'need 2.34 or later'
tar -xOf gcc.tar.zst manifest.json | lacks "$TOOLS"
gpuroot build --cuda quick --host-cxx clang++ --arch sm_80 | has 'host clang' 'compiled, linked and loaded'
