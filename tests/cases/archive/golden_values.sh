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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is a0956fe5cb83fd2ed3511643b2e26df5b9aced622e9b5b22cc689fc2bcb5343b
zstd -qdc a.tar.zst | sha256sum | is '86bbeaabeca55a84f42e65999129810bf7d369e02ba6811301ebe259fe101c6f  -'
