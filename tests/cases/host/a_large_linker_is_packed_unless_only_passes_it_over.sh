#!/usr/bin/env bash
# lld would add a third to the smallest CUDA archive.
. "${0%/*}/../../support/case.sh"

need_rocm # for its lld
lay_out <<'END'
file p/a
link linkers/ld.lld -> /usr/lib/llvm-15/bin/ld.lld
END
PATH=$PWD/linkers:$PATH
planned() { gpuroot build --add p=p --dry-run --json "$@" | jq -r '.notes[], .files[].path'; }

planned | has usr/bin/ld.lld libLLVM
planned --without lld | lacks 'lld|libLLVM'
planned --only p | has 'add lld to --only'
planned --only p | lacks 'ld\.lld|libLLVM'
planned --only p,lld | has usr/bin/ld.lld
