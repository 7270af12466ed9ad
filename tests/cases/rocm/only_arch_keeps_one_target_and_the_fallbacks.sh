#!/usr/bin/env bash
# Of the libraries' kernel files; the compiler's bitcode all stays.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program r/llvm/bin/clang++
program r/llvm/bin/lld
file r/amdgcn/bitcode/ocml.bc
file r/amdgcn/bitcode/oclc_isa_version_gfx906.bc
file r/include/hip/hip_runtime.h
library r/lib/libamdhip64.so.6 libamdhip64.so.6
file r/lib/rocblas/library/Kernels.so-000-gfx90a-xnack-.hsaco
file r/lib/rocblas/library/Kernels.so-000-gfx906-xnack-.hsaco
file r/lib/rocblas/library/TensileLibrary_Type_fallback.dat
file r/lib/hipblaslt/library/TensileLibrary_lazy_gfx942.dat
file r/share/miopen/db/gfx90a68.kdb
file r/share/miopen/db/gfx90878.kdb
file r/share/miopen/db/gfx90a:xnack-.kdb
END
ok pack --rocm r --only-arch GFX90A -o a.tar.zst
says 'in no Bazel target' gfx90a:xnack-.kdb
listing a.tar.zst | xargs -n1 basename | grep -E 'gfx|fallback' | is oclc_isa_version_gfx906.bc \
    Kernels.so-000-gfx90a-xnack-.hsaco TensileLibrary_Type_fallback.dat gfx90a68.kdb gfx90a:xnack-.kdb
exits 2 pack --rocm r --only-arch sm_90
says 'not an AMD target'
