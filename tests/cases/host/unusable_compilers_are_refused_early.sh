#!/usr/bin/env bash
# Each with its cause, and the option that mends it.
. "${0%/*}/../../support/case.sh"

lay_out <<END
cuda c
file c/include/crt/host_config.h #if __GNUC__ > 8\n#error -- unsupported GNU version! gcc versions later than 8 are not supported!\n#endif
file gcc/lib/gcc/x86_64-linux-gnu/99/crtbegin.o
program clang exec clang++ --gcc-toolchain=$PWD/gcc "\$@"
END
exits 2 gpuroot build --cuda c
says 'cuda 13.0 rejects the host compiler gcc ' 'later than 8' --host-cxx
exits 2 gpuroot build --cuda c --host-cxx ./clang
says 'chose gcc 99 in' 'no C++ headers' --host-cxx
exits 2 gpuroot build --cuda c --host-cxx /bin/true
says 'does not work as a gcc or clang'
exits 2 gpuroot build --cuda c --host-cxx absent++
says 'cannot find the host compiler absent++'
