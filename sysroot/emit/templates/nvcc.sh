#!/bin/sh
root=${0%/*}/../..
root=${root%/gpuroot/*/../..}
export LD_LIBRARY_PATH="$root/usr/lib/gpuroot${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
case " $* " in
*" -ccbin"* | *" --compiler-bindir"*) ;;
*) [ ! -x "$root/gpuroot/bin/c++" ] || set -- -ccbin "$root/gpuroot/bin/c++" "$@" ;;
esac
exec "$root"/@program@ "$@"
