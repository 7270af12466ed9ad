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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 5d0dc9752b5ea0f95dfa58b69999e0917cbc6c50f05e21974d452250065ef6c4
zstd -qdc a.tar.zst | sha256sum | is '56a08404558cd606a9737650af3f41e3c4ae5a11330ef75279ff0c89d867b722  -'
