#!/usr/bin/env bash
# Each set of flags, from the install and from the tree. Its C++ library is later than the machine's.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/differential.sh"

need_tools gcc16
faithful_to "$TOOLS"/gcc16/bin/*-g++ >built
wc -l <built | at_least 25
has -fopenmp -fsanitize=address -fsanitize=undefined -flto --coverage -static -gsplit-dwarf -fuse-ld=lld <built
archives_link_time_objects gcc-ar | is '9903 b' '9903 b'
works_outside_the_sandbox

rm -f ./*.gcda
gpuroot run tree -- sh build_and_run cc c++ --coverage
gpuroot run tree -- gcov twice.c | has 'Lines executed:100.00%'
