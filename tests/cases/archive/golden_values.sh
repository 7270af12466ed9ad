#!/usr/bin/env bash
# The ID and the raw tar of a tree with every kind of entry. A change that is meant to alter the manifest or a generated
# file changes these too; any other must not.
. "${0%/*}/../../support/case.sh"

need 'an x86-64 machine' test "$(uname -m)" = x86_64
sample_tree p 17000000
lay_out <<'END'
link p/include/same.h -> h1.h
link p/bin/alias -> tool
link p/libexec/elsewhere -> ../bin/tool
link p/headers -> include/deep
link p/dangling -> nothing
file p/share/a:b
file p/share/quo"te
dir p/empty
END
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 7acf5187ee9a6a1d1d08cba0cc39b4027bfe371f5af0f61c2a09813202aaedab
zstd -qdc a.tar.zst | sha256sum | is 'c6d91a2708d6f8cac221ea720c36836a314e0b0898b35e663fbfc07fded32e13  -'
