#!/usr/bin/env bash
# From a prefix of its own, a wheel, or NVIDIA's packages in /usr.
. "${0%/*}/../../support/case.sh"

nvshmem() {
    lay_out <<END
file $1/nvshmem.h api
file $1/host/nvshmem_api.h host
file $1/non_abi/nvshmem_version.h VENDOR_MAJOR_VERSION 3\nVENDOR_MINOR_VERSION 5\nVENDOR_PATCH_VERSION 19
END
    mkdir -p "$2"
    cp host.so "$2/libnvshmem_host.so.3"
}
lay_out <<'END'
cuda c
library host.so libnvshmem_host.so.3
file usr/include/stdio.h
END
nvshmem own/include own/lib
nvshmem site/nvidia/nvshmem/include site/nvidia/nvshmem/lib
nvshmem usr/include/nvshmem_13 "usr/lib/$(uname -m)-linux-gnu/nvshmem/13"

pack -q --cuda c --nvshmem own --dir t | has 'nvshmem 3.5.19'
ls t/nvshmem/{bin,include/host/nvshmem_api.h,lib/libnvshmem_host.so} t/cuda/include/nvshmem.h
has 'name = "nvshmem"' <t/BUILD.bazel
id=$(id_of --cuda c --nvshmem own)
id_of --cuda c --nvshmem site | is "$id"
id_of --cuda c --nvshmem usr | is "$id"

# A prefix of its own is packed whole, and need have no shared library.
lay_out <<'END'
file static/include/nvshmem.h
file static/lib/libnvshmem.a
file static/share/examples/ring.cu
program static/bin/nvshmrun
END
pack -q --cuda c --add nvshmem=static --dir whole
ls whole/nvshmem/{lib/libnvshmem.a,share/examples/ring.cu,bin/nvshmrun}
