#!/usr/bin/env bash
# The user is not told to install what is there.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program r/llvm/bin/clang++
program r/llvm/bin/lld
file r/include/hip/hip_runtime.h
library r/lib/libamdhip64.so.6 libamdhip64.so.6
file r/lib/elsewhere/ocml.bc not in a bitcode directory
END
exits 2 pack --rocm r
says 'has no amdgcn/bitcode/ocml.bc' 'install it'

lay_out <<<'file r/lib/devices/amdgcn/bitcode/ocml.bc'
exits 2 pack --rocm r
says "there is $PWD/r/lib/devices/amdgcn/bitcode/ocml.bc"
said | lacks 'install it'
pack -q --rocm r --rocm r/lib/devices --dir t
test -f t/rocm/amdgcn/bitcode/ocml.bc
