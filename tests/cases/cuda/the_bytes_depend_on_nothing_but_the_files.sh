#!/usr/bin/env bash
# Not on the root's spelling, links, owners, times, threads, umask, locale or the caller's variables.
. "${0%/*}/../../support/case.sh"

need_cuda
tree=$(shared_tree cuda)
cuda_install linked
cp -rL linked flat
cp -r "$CUDA/dist-info" flat 2>/dev/null || cp "$CUDA/EULA.txt" flat
find flat -exec touch -d 2011-01-01 {} +
[ "$(id -u)" != 0 ] || chown -R 1234:99 flat

again() {
    rm -rf .store again.tar.zst
    gpuroot build -q --no-smoke --only nvcc,cudart -o again.tar.zst "$@"
    cmp again.tar.zst "$tree.tar.zst"
}
again --cuda "$(realpath "$CUDA")/" -j1
umask 077
LC_ALL=C.UTF-8 TZ=Asia/Tokyo CPATH=$PWD LIBRARY_PATH=$PWD again --cuda flat -j8
