# shellcheck shell=bash
# What a case needs of the machine. Without it the case is skipped, and says why; in CI only a GPU may be lacking.

skip() {
    echo "needs $1"
    exit 77
}

# need WHAT COMMAND...
need() {
    local what=$1
    shift
    if "$@" >/dev/null 2>&1; then
        return
    fi
    [ "$CI" != true ] || wrong "CI lacks $what"
    skip "$what"
}

need_cuda() {
    need "CUDA with NCCL and cuDNN in $CUDA" ls "$CUDA"/{bin/nvcc,include/nccl.h,include/cudnn.h}
}

need_rocm() {
    need "Debian's hipcc and librocprim-dev" ls /usr/bin/hipcc /usr/include/rocprim
}

# need_tools NAME: one of the prefixes that `make setup` installs.
need_tools() {
    need "$1 in $TOOLS, which \`make setup\` installs" test -f "$TOOLS/$1/.installed"
}

# Bazelisk would download its Bazel.
has_bazel() {
    if [ -x "$TOOLS/bazel$1/bin/bazel-real" ]; then
        return 0
    fi
    if grep -qa BAZELISK "$(command -v bazel)"; then
        return 1
    fi
    bazel --version | grep " $1\\."
}

need_bazel() { need "Bazel $1" has_bazel "$1"; }

has_nvidia_gpu() { test -e /dev/nvidiactl; }
has_amd_gpu() { test -e /dev/kfd; }
