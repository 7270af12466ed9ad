#!/bin/sh
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
case $root in *[\$\`\"\\]*)
    echo 'nvcc would hand its path to a shell; move the tree to one without a dollar sign, backslash or quote' >&2
    exit 126
    ;;
esac
# On a glibc too old for the tree's C++ libraries, nvcc starts with the machine's.
if LD_LIBRARY_PATH=$root/usr/lib/gpuroot LD_PRELOAD='libgcc_s.so.1 libstdc++.so.6' /bin/sh -c : 2>/dev/null; then
    export LD_LIBRARY_PATH="$root/usr/lib/gpuroot${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
fi
case " $* " in
*" -ccbin"* | *" --compiler-bindir"*) ;;
*) [ ! -x "$root/gpuroot/bin/c++" ] || set -- -ccbin "$root/gpuroot/bin/c++" "$@" ;;
esac
exec "$root"/@program@ "$@"
