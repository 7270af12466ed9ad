#!/usr/bin/env bash
# From a distdir and from a registry on 7, from a WORKSPACE on 6, and as far as 9 runs without rules_cc.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/workspaces.sh"

need_cuda
need_bazel 6
need_bazel 7
need_bazel 9
need_rocm # for its lld
lay_out <<<'link linkers/ld.lld -> /usr/lib/llvm-15/bin/ld.lld'
PATH=$PWD/linkers:$PATH gpuroot build -q --no-smoke --cuda "$CUDA" --only nvcc,nccl,lld -o whole.tar.zst >/dev/null
gpuroot export whole.tar.zst --format split -o set --json >set.json
stat -c %s "$(jq -er .hub set.json)" | at_most 1999999
stat -c %s set/compilers-* | at_most 169999999
jq -er .stanza set.json >stanza
fetched() { find "$PWD.bazel/base/external" -maxdepth 1 -xtype d | sed -n 's/.*gpuroot_\([a-z_]*\)-.*/\1/p' | sort; }

workspace w stanza
cd w || exit
echo 'build --@gpuroot//:flags/archs=sm_90 --repository_cache=' >.bazelrc
mv ../set ../moved
hidden offline-bazel 7 build --distdir=../moved //:app
fetched | is compilers
no_depfile_has_an_absolute_path
bazel-bin/app | scaled_with_cuda
mv ../moved ../set

printf 'bazel_dep(name = "rules_cc")\nbazel_dep(name = "gpuroot", version = "%s")\n' "$(jq -er .version ../set.json)" >MODULE.bazel
offline-bazel 7 build --registry="file://$HERE/set" //:nccl_version
fetched | is compilers nccl
loads_only_the_archives_libraries bazel-bin/nccl_version
bazel-bin/nccl_version | has 'NCCL 2'
offline-bazel 7 build --registry="file://$HERE/set" //:nccl_version --linkopt=-fuse-ld=lld
fetched | is compilers host_linkers nccl
readelf -p .comment bazel-bin/nccl_version | has LLD
offline-bazel 7 shutdown

cp -r "$REPOSITORY/examples/bazel" ../six
cd ../six || exit
rm MODULE.bazel
jq -er .workspace_stanza ../set.json >WORKSPACE
offline-bazel 6 build --@gpuroot//:flags/archs=sm_90 //:app
fetched | is compilers
bazel-bin/app | scaled_with_cuda
offline-bazel 6 shutdown

mkdir ../nine
cd ../nine || exit
grep -v register_toolchains ../stanza >MODULE.bazel
touch BUILD
offline-bazel 9 build @gpuroot//:nccl_headers
fetched | is nccl
