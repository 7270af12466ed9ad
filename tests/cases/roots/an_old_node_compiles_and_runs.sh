#!/usr/bin/env bash
# A mock node of glibc 2.28, with nothing else but a shell and libgcc.
. "${0%/*}/../../support/case.sh"

need_cuda
need_tools old-glibc
conda=$TOOLS/old-glibc
mkdir lib64 work
cp -L "$conda"/*/sysroot/lib64/{ld-linux-x86-64.so.2,lib{c,m}.so.6,libpthread.so.0,libdl.so.2,lib{rt,util}.so.1} "$conda"/lib/libgcc_s.so.1 lib64
cp "$REPOSITORY/examples/cmake/count.cu" work

# on_the_node TREE COMMAND...
on_the_node() {
    bwrap --ro-bind lib64 /lib64 --ro-bind "$conda/bin/bash" /shell/bin/bash --ro-bind "$conda"/lib/libtinfo.so.6 /shell/lib/libtinfo.so.6 \
        --ro-bind "$conda"/lib/libreadline.so.8 /shell/lib/libreadline.so.8 --ro-bind "$conda"/lib/libhistory.so.8 /shell/lib/libhistory.so.8 \
        --symlink /shell/bin/bash /bin/sh --ro-bind "$1" /tree --bind work /work --chdir /work --tmpfs /tmp --proc /proc --dev /dev \
        --clearenv --setenv PATH /tree/gpuroot/bin "${@:2}"
}

quick_cuda quick
ok gpuroot build -q --cuda quick --host-cxx "$conda"/bin/*-g++ --arch sm_80 -o old.tar.zst --dir old
says 'compiled, linked and loaded' 'programs built with it need 2.28 or later' GLIBCXX_3.4. 'its compilers need 2.'
on_the_node old nvcc -arch=sm_80 count.cu -o count
on_the_node old ./count | found_no_nvidia_driver

# The machine's own gcc and libraries are too new for the node, and compile there all the same.
on_the_node "$(shared_tree cuda)" nvcc -arch=sm_80 -c count.cu

clone "$(shared_tree cuda)" future
ok gpuroot exec future -- echo fine
said | is fine
rewrite future/manifest.json 's/"compilers_glibc": "[0-9.]*"/"compilers_glibc": "2.100"/'
ok gpuroot env future
says "compilers need glibc 2.100, and this machine has $(getconf GNU_LIBC_VERSION | cut -d' ' -f2);" 'gpuroot run'
