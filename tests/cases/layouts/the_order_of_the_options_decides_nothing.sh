#!/usr/bin/env bash
# Seeded shuffles of each set of options give one status and one ID.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda base
file base/include/extra.h wins
file one/extras/CUPTI/include/extra.h loses
file two/extras/CUPTI/include/extra.h loses too
program hipcc/bin/hipcc clang++-15
file hipcc/include/hip/hip_runtime.h
library hipcc/lib/libamdhip64.so.5 libamdhip64.so.5
file hipcc/amdgcn/bitcode/ocml.bc
program compiler/lib/llvm-15/bin/clang
link compiler/lib/llvm-15/bin/clang++ -> clang
program compiler/lib/llvm-15/bin/lld
nccl plain/include/nccl.h
library named/lib/libnccl.so.2.21.5 libnccl.so.2
link named/lib/libnccl.so -> libnccl.so.2.21.5
dir plain/lib
library near/helpers/libhelper.so libhelper.so
dir near/lib
dir far/lib
file guests/include/claimed.h
file lib.json {"name": "x", "take": [{"from": "lib"}]}
file a.json {"name": "a", "inside": "cuda", "names": "include/claimed.h"}
file b.json {"name": "b", "inside": "cuda", "names": "include/claimed.h"}
END
cp -L named/lib/libnccl.so plain/lib
gcc -shared -nostdlib -xc /dev/null -xnone -Wl,--no-as-needed,-rpath,"\$ORIGIN/../helpers" near/helpers/libhelper.so -o near/lib/libx.so
cp near/lib/libx.so far/lib

# always STATUS OPTION...: each option is one word.
always() {
    local expected=$1 seed words
    shift
    rm -f results
    for seed in $(seq 12); do
        mapfile -t words < <(printf '%s\n' "$@" -q --json --no-host --no-smoke -oout | shuf --random-source=<(noise "$seed" 4096))
        exits "$expected" gpuroot build "${words[@]}"
        printed | jq .id >>results
    done
    sort -u results | wc -l | is 1
}
# Two files of a low rank differ, and one of a higher rank settles it.
always 0 --cuda=base --cuda=one --cuda=two --only=nvcc --only=cudart --without=cublas
# One part names the LLVM that another holds.
always 0 --rocm=hipcc --rocm=compiler --only-arch=gfx90a --only-arch=gfx906
# Of two equal libraries, only one's name shows the wrong version; and only one lies near what it loads.
always 2 --cuda=base --nccl=plain --nccl=named
always 0 --recipe=lib.json --add=x=near --add=x=far --add=y=guests
# Two recipes claim one file.
always 0 --cuda=base --cuda=guests --recipe=a.json --recipe=b.json
