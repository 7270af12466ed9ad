#!/usr/bin/env bash
# ROCm 6 with its binary hipcc, gcc 16 and LLVM 21, packed in a root of its own.
. "${0%/*}/../../support/case.sh"

need_tools debian-rocm
root=$TOOLS/debian-rocm
program=$(realpath "$(command -v gpuroot)")
loader=$(realpath "$(readelf -l "$program" | sed -n 's/.*interpreter: \(.*\)]/\1/p')")

# gpuroot itself is this machine's, so it starts with this machine's loader and libraries.
inside() {
    bwrap --ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc --symlink usr/bin /bin --symlink usr/lib /lib \
        --symlink usr/lib64 /lib64 --ro-bind / /machine --bind "$HERE" "$HERE" --chdir "$HERE" --dev /dev --proc /proc \
        --setenv PATH /usr/bin --setenv TMPDIR "$HERE" \
        "/machine$loader" --library-path "/machine${loader%/*}" "/machine$program" "$@"
}
inside build --rocm /usr --no-smoke -o a.tar.zst | grep -E '^rocm ([6-9]|[1-9][0-9])\.'
gpuroot smoke a.tar.zst --arch gfx90a -v | has 'passed  entry-points    rocm/bin/hipcc' 'compiled, linked and loaded for gfx90a'
