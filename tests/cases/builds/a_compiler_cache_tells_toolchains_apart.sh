#!/usr/bin/env bash
# ccache and sccache, with their default settings, give each archive its own object, and still hit for the same one.
. "${0%/*}/../../support/case.sh"

need_cuda
need_tools builders
need ccache test -x /usr/bin/ccache

# Two toolkits that differ in one header, and two host compilers that differ in one.
lay_out <<'END'
file kernel.cu __global__ void kernel() {}\nconst char *release = RELEASE;
file host.cc #include <site.h>\nconst char *release = RELEASE;
END
for name in one two; do
    quick_cuda $name-cuda
    rewrite $name-cuda/include/cuda_runtime.h "1i #define RELEASE \"release $name\""
    lay_out <<END
file $name-site/site.h #define RELEASE "release $name"
program $name-g++ exec g++ -isystem $PWD/$name-site "\$@"
END
    gpuroot build -q --no-smoke --cuda $name-cuda --host-cxx ./$name-g++ -o $name.tar.zst
    mkdir $name
    tar -xf $name.tar.zst -C $name
done

# each_gets_its_own CACHE COMPILER SOURCE
each_gets_its_own() {
    local name
    for name in one two one; do
        rm -f out.o
        "$1" "$PWD/$name/$2" -c "$3" -o out.o
        strings out.o | grep '^release ' | is "release $name"
    done
}
for ccache in /usr/bin/ccache "$TOOLS/builders/bin/ccache"; do
    rm -rf .cache .ccache
    each_gets_its_own "$ccache" gpuroot/bin/c++ host.cc
    each_gets_its_own "$ccache" gpuroot/bin/nvcc kernel.cu
    each_gets_its_own "$ccache" cuda/bin/nvcc kernel.cu
    "$ccache" --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { hits += $2 } END { print hits }' | is 3
done

export SCCACHE_SERVER_UDS=$HERE/sccache.socket
sccache=$TOOLS/builders/bin/sccache
SCCACHE_START_SERVER=1 SCCACHE_NO_DAEMON=1 "$sccache" >sccache.log 2>&1 &
echo $! >server.pid.txt
timeout 30 sh -c 'until [ -S sccache.socket ]; do sleep 0.1; done'
each_gets_its_own "$sccache" gpuroot/bin/c++ host.cc
each_gets_its_own "$sccache" gpuroot/bin/nvcc kernel.cu
"$sccache" --show-stats --stats-format json | jq '[.stats.cache_hits.counts[]] | add' | at_least 2

# gpuroot unpacks the times as tar does, and its store accepts them.
tree=$(gpuroot unpack one.tar.zst)
stat -c '%s %Y' "$tree/gpuroot/bin/nvcc" | is "$(stat -c '%s %Y' one/gpuroot/bin/nvcc)"
inode=$(stat -c %i "$tree")
gpuroot unpack two.tar.zst
gpuroot env "${tree##*/}" >/dev/null
stat -c %i "$tree" | is "$inode"
