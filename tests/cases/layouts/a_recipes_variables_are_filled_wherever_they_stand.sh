#!/usr/bin/env bash
# In what is required, in where files go, in edits, and for a component that is found inside a toolkit.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
library r/llvm/bin/clang++ clang++ libgone.so.1
program r/llvm/bin/lld
file r/llvm/lib/clang/17/include/stddef.h
file r/amdgcn/bitcode/ocml.bc
file r/include/hip/hip_runtime.h
library r/lib/libamdhip64.so.6 libamdhip64.so.6
file r/lib/cmake/hip/hip-config.cmake set(A /opt/rocm/include/hip/hip_runtime.h)\nset(B /opt/rocm/llvm/bin/lld)
cuda c
file c/include/guest.h #define ABI 7
file p/include/a.h v=1
END
chmod +x r/llvm/bin/clang++
exits 2 pack --rocm r --dry-run
says libgone.so.1
library r/llvm/bin/clang++ clang++
chmod +x r/llvm/bin/clang++
pack -q --rocm r --dir tree -o r.tar.zst >/dev/null
lacks /opt/rocm <tree/rocm/lib/cmake/hip/hip-config.cmake

cat >guest.json <<'END'
{"name": "guest", "inside": "cuda", "names": ["include/guest.h"], "defines": ["ABI=@abi@"],
 "variables": [{"name": "abi", "file": "include/guest.h", "pattern": "ABI (\\d+)"}]}
END
pack -q --cuda c --recipe guest.json -o g.tar.zst >/dev/null
gpuroot inspect --json g.tar.zst | jq -r '.components[] | select(.name == "guest") | .defines[]' | is ABI=7

cat >p.json <<'END'
{"name": "p", "variables": [{"name": "v", "file": "absent", "pattern": "(.)"}],
 "edit": [{"files": ["include/a.h"], "pattern": "1", "with": "@v@"}]}
END
exits 2 pack --recipe p.json --add p=p --dry-run
says @v@
