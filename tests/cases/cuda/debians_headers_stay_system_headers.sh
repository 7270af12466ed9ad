#!/usr/bin/env bash
# They redeclare what a later glibc has, which only system headers may.
. "${0%/*}/../../support/case.sh"

need_tools cuda12
conda=$TOOLS/cuda12
toolkit=usr/lib/nvidia-cuda-toolkit
libraries=usr/lib/$(uname -m)-linux-gnu
mkdir -p usr/bin $toolkit/bin "$libraries" glibc
cp -rL "$conda"/targets/*/include usr
cp -a "$conda"/targets/*/lib/lib{cudart*,cudadevrt.a} "$libraries"
cp -L "$conda"/bin/{ptxas,cudafe++,nvlink,fatbinary} usr/bin
cp -rL "$conda"/bin/{nvcc,crt} "$conda/nvvm/bin/cicc" $toolkit/bin
cp -rL "$conda/nvvm/libdevice" $toolkit
echo "NVVMIR_LIBRARY_DIR = $PWD/$toolkit/libdevice" >$toolkit/bin/nvcc.profile
gpuroot build -q --cuda usr --only nvcc,cudart --no-host --no-smoke --dir tree

echo 'extern "C" double cospi(double) noexcept(true);' >glibc/later.h
printf '#include <later.h>\n__global__ void k() {}\n' >k.cu
tree/gpuroot/bin/nvcc -isystem glibc -c k.cu
test -s k.o
