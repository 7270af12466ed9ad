#!/usr/bin/env bash
# A prefix, /opt/rocm/core-N, and wheels in an environment are one tree.
. "${0%/*}/../../support/case.sh"

therock() {
    lay_out <<END
program $1/lib/llvm/bin/clang
link $1/lib/llvm/bin/clang++ -> clang
program $1/lib/llvm/bin/lld
file $1/lib/llvm/amdgcn/bitcode/ocml.bc bitcode
file $1/include/hip/hip_runtime.h header
library $1/lib/libamdhip64.so.7 libamdhip64.so.7
library $1/lib/rocm_sysdeps/lib/librocm_sysdeps_z.so.1 librocm_sysdeps_z.so.1
library $2/lib/librocblas.so.5 librocblas.so.5
file $2/.kpack/blas_lib_gfx90a.kpack a
file $2/.kpack/blas_lib_gfx942.kpack b
END
}
therock prefix prefix
mkdir -p opt/rocm venv/lib/python3.12/site-packages
cp -a prefix opt/rocm/core-7.10
wheels=venv/lib/python3.12/site-packages
cp -a prefix $wheels/_rocm_sdk_core
mkdir -p $wheels/_rocm_sdk_libraries_gfx90a/lib
mv $wheels/_rocm_sdk_core/.kpack $wheels/_rocm_sdk_libraries_gfx90a
mv $wheels/_rocm_sdk_core/lib/librocblas* $wheels/_rocm_sdk_libraries_gfx90a/lib

id=$(id_of --rocm prefix)
for form in opt/rocm venv $wheels $wheels/_rocm_sdk_core; do
    id_of --rocm "$form" | is "$id"
done
pack -q --rocm venv --only-arch gfx90a -o a.tar.zst
listing a.tar.zst rocm/ | has 'amdgcn/bitcode/ocml.bc' librocm_sysdeps_z
listing a.tar.zst rocm/.kpack/ | is blas_lib_gfx90a.kpack

# Where LLVM goes depends on the files alone, not on a link's direction or on a name outside the install.
cp -a prefix turned
mv turned/lib/llvm turned
ln -s ../llvm turned/lib/llvm
id_of --rocm turned | is "$id"
id_of --rocm turned --rocm prefix | is "$id"
