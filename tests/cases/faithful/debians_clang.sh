#!/usr/bin/env bash
# Each set of flags, from the install and from the tree.
. "${0%/*}/../../support/case.sh"
. "${0%/*}/../../support/differential.sh"

need "Debian's clang" test -x /usr/bin/clang++
faithful_to /usr/bin/clang++ >built
wc -l <built | at_least 25
has -fopenmp -fsanitize=address -fsanitize=undefined -flto --coverage -static -gsplit-dwarf -fuse-ld=lld <built
archives_link_time_objects llvm-ar | is '9903 b' '9903 b'
works_outside_the_sandbox
