#!/usr/bin/env bash
# conda-forge's runtime package has no headers. Debian's stand in for them, relabelled, so that conda's clang, lld,
# device libraries and runtime are still put to work.
. "${0%/*}/../../support/case.sh"

need_rocm
need_tools rocm6
exits 2 gpuroot build --rocm "$TOOLS/rocm6"
says 'has no include/hip/hip_runtime.h' 'hip-runtime-amd lacks'

mkdir -p headers/include
cp -r /usr/include/hip headers/include
exits 2 gpuroot build --rocm "$TOOLS/rocm6" --rocm headers
says 'hip_version.h is version 5.2, but its library' 'is version 6.3'

rewrite headers/include/hip/hip_version.h 's/VERSION_MAJOR 5/VERSION_MAJOR 6/'
gpuroot build --rocm "$TOOLS/rocm6" --rocm headers --arch gfx90a -o conda.tar.zst | has 'compiled, linked and loaded for gfx90a'
listing conda.tar.zst rocm/llvm/bin/ | has 'clang clang++ clang-19 ' ' clang-offload-bundler '
tar -tf conda.tar.zst | lacks 'conda|curl|krb5|openssl|ncurses'
