#!/usr/bin/env bash
# With no room for even a directory.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
mkdir tiny
fill_and_collect() {
    export GPUROOT_STORE=$PWD/tiny/store
    mount -t tmpfs -o size=5m,nr_inodes=300 none tiny
    tree=$(gpuroot unpack a.tar.zst)
    for i in $(seq 300); do
        touch "tiny/$i" 2>/dev/null || break
    done
    exits 1 mkdir tiny/more
    gpuroot store gc --max-size 0 | has removed
    test ! -e "$tree"
}
unshare -rm bash -euo pipefail -c "$(declare -f); fill_and_collect"
