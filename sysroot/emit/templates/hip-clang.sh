#!/bin/sh
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
export LD_LIBRARY_PATH="$root/usr/lib/gpuroot:$root/@directory@/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export ROCM_PATH="$root/@directory@" HIP_PATH="$root/@directory@" HIP_CLANG_PATH="$root/@directory@/@llvm_home@/bin" HIP_PLATFORM=amd
# shellcheck source=/dev/null
[ ! -f "$root/gpuroot/libexec/host-flags.sh" ] || . "$root/gpuroot/libexec/host-flags.sh"
# Without -isystem, clang would take the HIP headers of the machine where there are any.
exec "$root"/@program@ -no-canonical-prefixes -Qunused-arguments --rocm-path="$ROCM_PATH" \
    -isystem "$ROCM_PATH/include" -L"$ROCM_PATH/lib" "$@"
