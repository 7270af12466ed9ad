# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
# delta_between PACKAGE OLD NEW TARGET: releases from conda-forge.
delta_between() {
    for version in "$2" "$3"; do
        micromamba create -y -q -p "$PWD/release" --no-deps --override-channels -c conda-forge "$1=$version"
        rm -r release/conda-meta
        "$GPUROOT" build -q --no-host --no-smoke --add release=release -o "$version.tar.zst" >/dev/null
        rm -r release
    done
    measure "delta-$1" "\"\$GPUROOT\" delta $2.tar.zst $3.tar.zst --fine -o fine"
    measure "patch-$1" "\"\$GPUROOT\" patch $2.tar.zst fine -o patched.tar.zst"
    cmp patched.tar.zst "$3.tar.zst"
    row "delta-$1" "delta --fine, $1 $2 to $3 (once)"
    row "patch-$1" 'patch (once)'
    verdict "size, $(size fine) to $(size "$3.tar.zst")" "$(size fine)" "$(size "$3.tar.zst")" '<=' "$4"
    rm "$2.tar.zst" "$3.tar.zst" patched.tar.zst fine
}
delta_between nccl 2.26.2 2.26.5 0.5
delta_between libcublas 12.8.3 12.8.4 0.333
