#!/usr/bin/env bash
# For --only, --without and Bazel.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
library c/lib/libcuTensor.so.2 libcuTensor.so.2
file c/lib/libcuTensor_static.a
file c/share/cutensor/plans
library c/lib/libhost.so.1 libhost.so.1
END
pack -q --cuda c --only cutensor -o only.tar.zst --dir t
listing only.tar.zst cuda/ | has libcuTensor.so.2 libcuTensor_static.a share/cutensor/plans libcudart.so
listing only.tar.zst cuda/ | lacks 'nvcc|libhost'
sed -n '/name = "cutensor",/,/^)/p' t/BUILD.bazel >target
has '"cuda/lib/libcuTensor.so.2"' :files/cudart <target
lacks _static <target

pack -q --cuda c --without cutensor,cuda_host_lib -o without.tar.zst
listing without.tar.zst | lacks 'cu[tT]ensor|libhost'
