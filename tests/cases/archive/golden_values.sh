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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 344c80d0722fb119bbcb5c5245fd9c605dd051e98814259b033493e43a69f98b
zstd -qdc a.tar.zst | sha256sum | is '79106121f32859dd72b678297b4aedded7a767fbd4b44f45db790167e05f0f54  -'
