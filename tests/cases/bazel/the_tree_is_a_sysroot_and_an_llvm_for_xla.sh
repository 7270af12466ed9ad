#!/usr/bin/env bash
# Each target that rules_ml_toolchain asks of them is there, with real files. Its two rules have stand-ins.
. "${0%/*}/../../support/case.sh"

need_rocm
need_bazel 7
opt_rocm r
cp /usr/lib/*/lib{LLVM-15.so.1,clang-cpp.so.15} r/llvm/lib
gpuroot build -q --no-smoke --rocm r --dir 'the "tree"'
lay_out <<'END'
file rules/WORKSPACE
file rules/third_party/rules_cc_toolchain/BUILD #
file rules/third_party/rules_cc_toolchain/features/BUILD #
file rules/third_party/rules_cc_toolchain/sysroot.bzl sysroot_package = native.filegroup
file w/BUILD #
END
cat >rules/third_party/rules_cc_toolchain/features/cc_toolchain_import.bzl <<'END'
def cc_toolchain_import(name, hdrs = [], includes = [], deps = [], additional_libs = [], shared_library = None, static_library = None):
    files = hdrs + deps + [file for file in [shared_library, static_library] if file]
    native.filegroup(name = name, srcs = files)
END
ok gpuroot env the* --format xla-workspace
says 'will still download: their own'
{
    echo 'local_repository(name = "rules_ml_toolchain", path = "../rules")'
    printed
} >w/WORKSPACE

cd w || exit
sysroot=@sysroot_linux_x86_64_glibc_2_27//:
llvm=@llvm18_linux_x86_64//:
targets=("$sysroot"{sysroot,std_incs,sys_incs,startup_libs,std_libs,sys_libs}
    "$llvm"{all,clang,clang++,ld,ar,strip,objcopy,distro_libs,asan_ignorelist,compiler_incs,libclang_rt})
offline-bazel 7 build "${targets[@]}"
offline-bazel 7 query "deps(set($(printf '"%s" ' "${targets[@]}")))" | has /vector /stdio.h /crti.o /libstdc++.so bin/ld.lld

ok gpuroot env "$(shared_tree rocm)" --format xla-workspace
says 'an LLVM, since the tree has none that stands alone'
