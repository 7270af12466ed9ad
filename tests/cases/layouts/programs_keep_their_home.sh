#!/usr/bin/env bash
# A program's names elsewhere are launchers; in its own directory, and for data, they are hardlinks.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
program p/llvm/bin/clang echo "${0##*/} in $(cd "${0%/*}" && pwd -P)"
link p/llvm/bin/clang++ -> clang
link p/bin/c++ -> ../llvm/bin/clang++
link p/alias -> llvm
file p/llvm/lib/data
link p/bin/data -> ../llvm/lib/data
END
mv p/llvm "p/l'v m"
ln -s "l'v m" p/llvm
pack -q --add p=p --dir t
t/p/bin/c++ | is "clang++ in $PWD/t/p/l'v m/bin"
t/p/alias/bin/clang | is "clang in $PWD/t/p/l'v m/bin"
test t/p/bin/data -ef t/p/llvm/lib/data
test "t/p/l'v m/bin/clang" -ef "t/p/l'v m/bin/clang++"
