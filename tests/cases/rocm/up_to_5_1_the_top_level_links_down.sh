#!/usr/bin/env bash
# Each library has a prefix of its own, and the tree has one.
. "${0%/*}/../../support/case.sh"

need_rocm
opt_rocm r 5.1.3
mkdir -p r/hip/{include,lib,bin}
mv r/include/hip r/hip/include
mv r/lib/libamdhip64* r/hip/lib
mv r/bin/hip* r/hip/bin
lay_out <<'END'
link r/include/hip -> ../hip/include/hip
link r/lib/libamdhip64.so -> ../hip/lib/libamdhip64.so
link r/lib/libamdhip64.so.5 -> ../hip/lib/libamdhip64.so.5
link r/bin/hipcc -> ../hip/bin/hipcc
file r/rccl/LICENSE.txt terms
END
stand_in_rccl r/rccl/include/rccl.h r/rccl/lib

gpuroot build --rocm r --arch gfx906 --dir tree -v | has 'rocm 5.1.3  rccl 2.18.3' 'passed  rccl-version'
ls -A tree/rocm >names
is .info amdgcn bin include lib llvm <names
rccl_files | is rccl:licenses/rccl/License.txt rccl:rocm/include/rccl.h gpuroot:rocm/include/rccl/rccl.h \
    rccl:rocm/lib/librccl.so{,.1}
