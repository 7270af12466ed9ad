#!/usr/bin/env bash
# ROCm's clang behind a link, as TSL's rules meet it; and the machine's.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
file install/lib/llvm/lib/clang/19/include/cuda_wrappers/cmath
file install/include/hip/hip_runtime.h
link current -> install
END
cat >log <<END
ERROR: /w/BUILD:2:13: Compiling k.cu.cc failed: absolute path inclusion(s) found in rule '//:k':
the source file 'k.cu.cc' includes the following non-builtin files with absolute paths:
  '$PWD/install/lib/llvm/lib/clang/19/include/cuda_wrappers/cmath'
  '/usr/lib/llvm-14/lib/clang/14.0.6/include/cuda_wrappers/cmath'
  '/nowhere/lib/llvm/lib/clang/17/include/stddef.h'
END
exits 1 gpuroot audit log --json
printed | jq -r '.findings[].cause' | is symlink host-header host-header
says "$PWD/current -> $PWD/install" 'build --rocm' 'gpuroot env --format xla'
