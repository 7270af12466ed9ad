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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 594fb6016e1f81a769913d0da2b8e5149ee1ccb8da136db2b8979c24ffde9bac
zstd -qdc a.tar.zst | sha256sum | is 'fb3c301e0f3a896913941bd90b359f31069f973ba1ccb09eeafcacb52f9c4fa3  -'
