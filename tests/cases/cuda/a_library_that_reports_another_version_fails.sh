#!/usr/bin/env bash
# Before packing where its file tells, and in the smoke test where only running it does.
. "${0%/*}/../../support/case.sh"

need_cuda
quick_cuda quick
mkdir -p cudnn/{include,lib}
cat >cudnn/include/cudnn.h <<'END'
#include <stddef.h>
#define CUDNN_MAJOR 9
#define CUDNN_MINOR 1
#define CUDNN_PATCHLEVEL 0
#define CUDNN_VERSION 90100
extern "C" size_t cudnnGetVersion();
END
echo 'long cudnnGetVersion(void) { return 90500; }' | gcc -shared -xc - -Wl,-soname,libcudnn.so.9 -o cudnn/lib/libcudnn.so.9
exits 1 gpuroot build --cuda quick --cudnn cudnn --arch sm_80
says 'the header is version 90100, and the library reports 90500'

clone "$(shared_tree nccl)/nccl" nccl
rewrite nccl/include/nccl.h 's/define NCCL_MINOR .*/define NCCL_MINOR 7/'
exits 2 pack --cuda quick --nccl nccl
says 'nccl.h is version 2.7.' libnccl.so
