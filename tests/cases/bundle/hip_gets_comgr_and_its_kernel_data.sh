#!/usr/bin/env bash
# Debian's real runtime, and a made-up rocBLAS.
. "${0%/*}/../../support/case.sh"

need_rocm
opt_rocm r
lay_out <<'END'
library r/lib/librocblas.so.3 librocblas.so.3
file r/lib/rocblas/library/TensileLibrary.dat
library r/lib/libMIOpen.so.1 libMIOpen.so.1
file r/share/miopen/db/gfx906.kdb
END
gpuroot build -q --no-smoke --rocm r -o a.tar.zst
cp "$REPOSITORY"/examples/bazel/{scale.cu,scale.h,main.cc} .
gpuroot run a.tar.zst -- hipcc --offload-arch=gfx906 scale.cu main.cc -Wl,--no-as-needed -lrocblas -o app

gpuroot bundle a.tar.zst app -o out --json >result
jq -r '.drivers[]' result | has amdgpu
jq -r '.files[]' result >files
has rocm/lib/libamd_comgr.so.2 rocm/lib/rocblas/library/TensileLibrary.dat usr/lib/gpuroot/libnuma.so.1 <files
lacks 'miopen|MIOpen' <files
mv out moved
hidden moved/bin/app | scaled_with_hip

# Libraries that are only opened at run time are named: the tree's come with their data, and all keep their names.
lay_out <<<'library libplug.so libplug.so.1'
tree=$(gpuroot unpack a.tar.zst)
gpuroot bundle a.tar.zst app libplug.so "$tree/rocm/lib/libMIOpen.so" -o named
ls named/lib/{own/libplug.so{,.1},rocm/lib/libMIOpen.so,rocm/share/miopen/db/gfx906.kdb}
