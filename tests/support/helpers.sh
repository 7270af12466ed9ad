# shellcheck shell=bash
# Read by every test's bash. See support.h.
set -eo pipefail
shopt -s inherit_errexit
unset BASH_ENV

# `! command` does not stop a script under set -e; this does.
not() { if "$@"; then return 1; fi; }

# Packs without the host or a smoke test.
pack() { gpuroot build --no-host --no-smoke "$@"; }
id_of() { pack -q --json -o "$HERE/.ids" "$@" | jq -er .id; }
# The packed paths below a prefix, without what gpuroot adds to every tree, on one line.
listing() {
    gpuroot inspect --json --files "$1" | jq -r --arg prefix "${2:-}" '[.files[].path | select(startswith($prefix))
        | select(test("^(gpuroot/|usr/|[A-Za-z.]+$)|/lib64/") | not) | ltrimstr($prefix)] | join(" ")'
}
leftovers() { find "$HERE" -name '.gpuroot-partial-*' -prune; }
flip_byte() { python3 -c 'import sys
with open(sys.argv[1], "r+b") as f:
    f.seek(int(sys.argv[2]), 2 if sys.argv[2][0] == "-" else 0); at = f.tell(); byte = f.read(1)[0]
    f.seek(at); f.write(bytes([byte ^ 1]))' "$@"; }
# Repeatable bytes that do not compress: noise SEED SIZE.
noise() { head -c "$2" /dev/zero | openssl enc -aes-128-ctr -nosalt -K "$(printf %032x "$1")" -iv "$(printf %032d 0)"; }

as_user() {
    if [ "$(id -u)" != 0 ]; then
        "$@"
        return
    fi
    chown nobody "$HERE" "$PWD"
    GPUROOT_STORE=$HERE/.user-store USER=nobody setpriv --reuid nobody --regid nogroup --clear-groups "$@"
}

# library PATH SONAME [NEEDED]...
library() {
    local path=$1 soname=$2 stubs name needs=()
    stubs=$(mktemp -d -p "$HERE" .stubs.XXXX)
    for name in "${@:3}"; do
        gcc -shared -nostdlib -x c /dev/null -Wl,-soname,"$name" -o "$stubs/$name"
        needs+=("$stubs/$name")
    done
    gcc -shared -nostdlib -x c /dev/null -x none -Wl,-soname,"$soname",--no-as-needed,--allow-shlib-undefined "${needs[@]}" -o "$path"
    chmod 644 "$path"
    rm -r "$stubs"
}

lay_out() {
    local kind path rest
    while read -r kind path rest; do
        [ -z "$kind" ] || mkdir -p "$(dirname "$path")"
        # shellcheck disable=SC2086 # a library's names are words
        case $kind in
        '') ;;
        file) printf '%b\n' "${rest:-${path##*/}}" >"$path" ;;
        program) printf '#!/bin/sh\n%b\n' "${rest:-# ${path##*/}}" >"$path" && chmod +x "$path" ;;
        library) library "$path" $rest ;;
        link) ln -s "${rest#-> }" "$path" ;;
        dir) mkdir -p "$path" ;;
        nccl) printf '#define NCCL_MAJOR 2\n#define NCCL_MINOR %s\n#define NCCL_PATCH 1\n' "${rest:-20}" >"$path" ;;
        cuda)
            lay_out <<END
program $path/bin/nvcc
file $path/include/cuda.h #define CUDA_VERSION 13000
file $path/include/cuda_runtime.h
library $path/lib/libcudart.so.13 libcudart.so.13
END
            ;;
        *) return 1 ;;
        esac
    done
}

# A small tree with every kind of entry: many frames, a file of several, hardlinks, an empty file, long names.
sample_tree() {
    mkdir -p "$1/include/deep" "$1/lib" "$1/bin"
    for i in $(seq 40); do echo "#define VALUE $i" >"$1/include/h$i.h"; done
    noise 1 "${2:-1200000}" >"$1/lib/big.bin"
    cp "$1/lib/big.bin" "$1/lib/twin.bin"
    : >"$1/include/empty.h"
    echo long >"$1/include/deep/$(printf 'é%.0s' $(seq 80)).h"
    printf '#!/bin/sh\necho tool\n' >"$1/bin/tool"
    chmod +x "$1/bin/tool"
    echo 'Do as you like.' >"$1/LICENSE"
}
sample_archive() {
    sample_tree sample "${2:-1200000}"
    pack -q --add sample=sample -o "$1" >/dev/null
}

# shared NAME: the path of an archive of the real toolkit, packed once for all tests, with its tree beside it as
# NAME and its stanza as NAME.stanza.
shared() {
    local base=$SCRATCH/shared/$1 options
    case $1 in
    cuda) options=(--cuda "$CUDA" --only 'nvcc,cudart') ;;
    nccl) options=(--cuda "$CUDA" --only 'nvcc,nccl') ;;
    rocm) options=(--rocm /usr) ;;
    esac
    (
        flock 9
        [ -s "$base.stanza" ] ||
            gpuroot build "${options[@]}" -q --no-smoke -o "$base.tar.zst" --dir "$base" --json | jq -r .stanza >"$base.stanza"
    ) 9>"$base.lock"
    echo "$base.tar.zst"
}
shared_tree() { shared "$1" | sed 's/\.tar\.zst$//'; }

# farm FROM TO: real directories, and a link for each file.
farm() { mkdir -p "$2" && cp -Rs "$(realpath "$1")/." "$2"; }
# A tree that can be changed by replacing files, at no cost.
clone() { cp -al "$1" "$2" 2>/dev/null || { rm -rf "$2" && cp -a "$1" "$2"; }; }
rewrite() { sed "$2" "$1" >"$1.new" && mv "$1.new" "$1"; }

# Debian's real ROCm files as AMD lays them out from 5.2 to 5.7, less rocPRIM, which only makes compiles slow.
opt_rocm() {
    local tree
    tree=$(shared_tree rocm)
    mkdir -p "$1"
    cp -a "$tree"/rocm/{llvm,amdgcn,include} "$1"
    mkdir -p "$1"/{lib,bin,.info}
    cp -a /usr/lib/*/lib{amdhip64,amd_comgr,hsa-runtime64,hsakmt}.so* "$1/lib"
    rm -r "$1"/include/roc*
    (cd "$1/llvm/bin" && ln -sf clang clang++ && ln -sf lld ld.lld && ln -s clang amdclang++)
    cp /usr/bin/hipcc /usr/bin/hipcc.pl /usr/bin/hipconfig /usr/bin/hipvars.pm "$1/bin"
    ln -s ../llvm/bin/amdclang++ "$1/bin/amdclang++"
    echo "${2:-5.7.1}-98" >"$1/.info/version"
}
# An RCCL of our own making, since none can be installed here: stand_in_rccl HEADER LIBRARY_DIRECTORY.
stand_in_rccl() {
    mkdir -p "$(dirname "$1")" "$2"
    cp "$REPOSITORY/tests/fixtures/rccl.h" "$1"
    gcc -shared -fPIC -DRCCL_STAND_IN -x c "$1" -Wl,-soname,librccl.so.1 -o "$2/librccl.so.1"
    ln -s librccl.so.1 "$2/librccl.so"
}

# workspace DIR STANZA_FILE: examples/bazel, with the stanza pasted in.
workspace() {
    mkdir -p "$(dirname "$1")"
    cp -r "$REPOSITORY/examples/bazel" "$1"
    cat "$2" >>"$1/MODULE.bazel"
}
# Turns a workspace's MODULE.bazel into a WORKSPACE, with the repository under another name.
to_workspace_file() {
    {
        echo 'load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")'
        sed -n '/^http_archive(/,$p' "$1/MODULE.bazel"
    } >"$1/WORKSPACE"
    rm "$1/MODULE.bazel"
    sed -i "s/\"gpuroot\"/\"$2\"/; s|@gpuroot//|@$2//|" "$1/WORKSPACE" "$1/BUILD.bazel"
}
# Runs a command where the machine's toolkits, headers, compilers and LLVM cannot be seen.
hidden() {
    local hide=() path
    for path in "$(realpath "$CUDA")" /usr/include /usr/lib/gcc /usr/lib/llvm-* /usr/lib/*/amdgcn; do
        [ ! -d "$path" ] || hide+=(--tmpfs "$path")
    done
    for path in $(realpath -eq /usr/bin/{gcc,g++,as,ld,ar,hipcc} /usr/lib/*-gnu/{libLLVM*,libclang*,libamd*,libhsa*,libisl*,libbfd*,libc.so,crt1.o} | sort -u); do
        [ ! -f "$path" ] || hide+=(--ro-bind /dev/null "$path")
    done
    bwrap --dev-bind / / "${hide[@]}" "$@"
}

# Ends the servers that the test started, by their IDs.
finish() {
    local file
    while read -r file; do
        kill "$(cat "$file")" 2>/dev/null || true
    done < <(find "$HERE" -maxdepth 6 \( -name server.pid.txt -o -name nginx.pid \) 2>/dev/null)
    chmod -R u+rwX "$HERE"/*.bazel "$HERE"/*/*.bazel "$HERE"/locked* 2>/dev/null || true
}
