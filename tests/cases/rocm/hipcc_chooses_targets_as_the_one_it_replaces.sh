#!/usr/bin/env bash
# The flag, HCC_AMDGPU_TARGET, then the enumerator; and never the default in silence.
. "${0%/*}/../../support/case.sh"

need_rocm
tree=$(shared_tree rocm)
printf '#include <hip/hip_runtime.h>\n__global__ void f() {}\n' >k.cc
targets_of() { "$@" -### -c k.cc 2>&1 | grep -oP '"-target-cpu" "\Kgfx\w+' | sort -u | xargs; }
both_choose() {
    local expected=$1
    shift
    targets_of /usr/bin/hipcc "$@" | is "$expected"
    targets_of "$tree/gpuroot/bin/hipcc" "$@" | is "$expected"
}

printf '#gfx900\r\ngfx90a\r\n\r\ngfx1030' >list
export ROCM_TARGET_LST=$PWD/list
both_choose 'gfx1030 gfx90a'
HCC_AMDGPU_TARGET=gfx908 both_choose gfx908
HCC_AMDGPU_TARGET=gfx908 both_choose gfx900 --offload-arch=gfx900
"$tree/rocm/bin/rocm_agent_enumerator" | has gfx90a

unset ROCM_TARGET_LST
ok gpuroot run "$tree" -- hipcc -c k.cc
says 'no GPU was named or found' --offload-arch
ok gpuroot run "$tree" -- hipcc --offload-arch=gfx90a -c k.cc
said | is_empty

# An option's separate value is no input, and a response file gets no target of the machine's.
ok gpuroot run "$tree" -- hipcc --cuda-gpu-arch=gfx90a -c k.cc -D NAME -idirafter . -imacros /dev/null
said | is_empty
echo '--offload-arch=gfx908 -x hip -c k.cc -o listed.o' >arguments
ROCM_TARGET_LST=$PWD/list "$tree/gpuroot/bin/hipcc" @arguments
grep -ao 'amdhsa--gfx[0-9a-f]*' listed.o | sort -u | is amdhsa--gfx908
