#!/usr/bin/env bash
# Gathered by name, with the real nvcc and a relative profile.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program usr/bin/nvcc exec /usr/lib/nvidia-cuda-toolkit/bin/nvcc
program usr/bin/env
link usr/bin/X11 -> .
program usr/lib/nvidia-cuda-toolkit/bin/nvcc # the real one
program usr/lib/nvidia-cuda-toolkit/bin/g++
program usr/lib/nvidia-cuda-toolkit/bin/cicc
file usr/lib/nvidia-cuda-toolkit/bin/nvcc.profile NVVMIR_LIBRARY_DIR = /usr/lib/nvidia-cuda-toolkit/libdevice
file usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc
dir usr/lib/cuda/include
dir usr/lib/cuda/lib64
dir usr/lib/cuda/bin
file usr/include/cuda.h #define CUDA_VERSION 11080
file usr/include/cuda_runtime.h
file usr/include/stdio.h
file usr/include/curses.h
library usr/lib/x86_64-linux-gnu/libcudart.so.11.0 libcudart.so.11.0
file usr/lib/x86_64-linux-gnu/libcups.so.2
file usr/lib/x86_64-linux-gnu/libcuda.so.1
END
ok pack --cuda usr -o a.tar.zst --dir t
says 'cuda 11.8' 'names absolute paths'
has 'the real one' <t/cuda/bin/nvcc
lacks /usr <t/cuda/bin/nvcc.profile
id=$(id_of --cuda usr)
id_of --cuda usr/lib/cuda | is "$id"
listing a.tar.zst cuda/ | xargs -n1 | is bin/nvcc{,.profile} include/cuda{,_runtime}.h lib/libcudart.so{,.11.0} \
    nvvm/bin/cicc nvvm/libdevice/libdevice.10.bc
