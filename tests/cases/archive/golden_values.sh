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
pack -q --add p=p -o a.tar.zst --json | jq -r .id | is 75752c93ac18ff4fee3ef172c27fd5c923961559444b27bb91b798086bb30086
zstd -qdc a.tar.zst | sha256sum | is 'afc633d2c2be9251c01879eac6ea8807f28a87707618380010d7908ddab372d0  -'
