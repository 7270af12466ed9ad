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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 0770ce0d08d87ffe9deb8bd2c545e572f310e5ad8825e7f72820d165e3ff2f40
zstd -qdc a.tar.zst | sha256sum | is '5efccb5dcd33e9b784013f323a0a5450c9da3eb8ec7c54c6486e48cea78496f5  -'
