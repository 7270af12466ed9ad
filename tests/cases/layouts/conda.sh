#!/usr/bin/env bash
# One nvcc, and none of the environment's other packages.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
dir e/conda-meta
cuda e/targets/x86_64-linux
program e/bin/python
file e/include/curses.h
file e/lib/libcurl.so.4
link e/lib/libcudart.so.13 -> ../targets/x86_64-linux/lib/libcudart.so.13
END
mv e/targets/x86_64-linux/bin/nvcc e/bin
ln -s ../../../bin/nvcc e/targets/x86_64-linux/bin
pack -q --cuda e -o a.tar.zst
listing a.tar.zst | is "$(flat_cuda)"
