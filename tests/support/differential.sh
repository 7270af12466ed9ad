# shellcheck shell=bash
# Whatever a compiler builds and runs where it is installed, it builds and runs from the tree.

# build_and_run CC CXX FLAGS: prints what the program does. The sandbox has a shell and no more.
cat >build_and_run <<'END'
set -e
$1 $3 -w -c twice.c
$2 -std=c++17 -pthread -w -c main.cc $3
$2 -pthread main.o twice.o $3 -o program
./program
END

# faithful_to CXX: prints the sets of flags that the install could build.
faithful_to() {
    local cxx=$1 cc flags
    cc=${cxx%++}
    [[ $cc == *clang ]] || cc=${cc}cc
    need_tools rocm6
    lay_out <<<"link linkers/ld.lld -> $TOOLS/rocm6/bin/ld.lld"
    PATH=$PWD/linkers:$PATH
    cp "$REPOSITORY"/tests/fixtures/flags/{main.cc,twice.c} .
    lay_out <<<'file p/a'
    gpuroot build -q --add p=p --host-cxx "$cxx" --no-smoke -o a.tar.zst --dir tree >/dev/null

    while read -r flags; do
        sh build_and_run "$cc" "$cxx" "$flags" </dev/null >expected 2>/dev/null || continue
        objcopy -O binary -j .text twice.o expected.code 2>/dev/null || : >expected.code
        echo "trying $flags" >&2
        ok gpuroot run tree -- sh build_and_run cc c++ "$flags" </dev/null
        printed | is "$(cat expected)"
        objcopy -O binary -j .text twice.o actual.code 2>/dev/null || : >actual.code
        cmp expected.code actual.code
        echo "$flags"
    done <"$REPOSITORY/tests/fixtures/flags/sets"
}

# archives_link_time_objects ARCHIVER: with plain ar, and with the compiler's own.
archives_link_time_objects() {
    gpuroot run tree -- sh -es "$@" <<'END'
for archiver in ar "$1"; do
    cc -flto -c twice.c
    "$archiver" rcs "lib$archiver.a" twice.o
    c++ -flto -std=c++17 -pthread main.cc -L. "-l$archiver" -o program
    ./program
done
END
}

# Outside the sandbox too, with the machine's compilers hidden and no variable set, and with the tree's C++ library.
works_outside_the_sandbox() {
    hidden sh build_and_run tree/gpuroot/bin/cc tree/gpuroot/bin/c++ '-fopenmp -fsanitize=undefined' | is 'with OpenMP' '9903 b'
    ldd program | grep -E 'libstdc|omp' | lacks '=> /(usr/)?lib'
    hidden sh build_and_run tree/gpuroot/bin/cc tree/gpuroot/bin/c++ -static-pie | is '9903 b'
}

# faithful_to_condas PREFIX: all of the above, and gcov, for a gcc from conda-forge.
faithful_to_condas() {
    faithful_to "$1"/bin/*-g++ >built
    wc -l <built | at_least 25
    has -fopenmp -fsanitize=address -fsanitize=undefined -flto --coverage -static -gsplit-dwarf -fuse-ld=lld <built
    archives_link_time_objects gcc-ar | is '9903 b' '9903 b'
    works_outside_the_sandbox

    rm -f ./*.gcda
    gpuroot run tree -- sh build_and_run cc c++ --coverage
    gpuroot run tree -- gcov twice.c | has 'Lines executed:100.00%'
}
