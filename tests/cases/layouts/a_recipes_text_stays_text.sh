#!/usr/bin/env bash
# Braces stay, variables are filled in, and one that is not set is never shipped.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
file p/include/p.h #define RELEASE 7
program p/bin/tool
END
# with KEYS: packs p by a recipe that has these keys.
with() {
    jq -n '{name: "p", variables: [{name: "release", file: "include/p.h", pattern: "RELEASE (\\d+)"},
                                   {name: "lost", file: "include/p.h", pattern: "ABSENT (\\d+)"}]}'" + $1" >r.json
    rm -rf t
    pack --recipe r.json --add p=p --dir t
}

with '{defines: ["INIT={1,2}", "HOME=\"./a/\"", "ROOT=a/", "V=@release@"], generate: [{path: "note", text: "{a,b} a@b.c @at@lost@at@"}]}'
jq -r '.components[] | select(.name == "p").defines[]' t/manifest.json | is 'INIT={1,2}' 'HOME="./a/"' ROOT=a/ V=7
has '"INIT={1,2}",' '"ROOT=a/",' '"V=7",' <t/BUILD.bazel
is '{a,b} a@b.c @lost@' <t/p/note

while read -r key name keys; do
    exits 2 with "$keys"
    says r.json "\"$key" "@$name@"
done <<'END'
defines lost {defines: ["V=@lost@"]}
defines version {defines: ["V=@version@"]}
defines typo {defines: ["V=@typo@"]}
generate lost {generate: [{path: "note", text: "@lost@"}]}
generate.text typo {generate: [{path: "note", text: "@typo@"}]}
generate.path release {generate: [{path: "note-@release@", text: ""}]}
wrappers.text lost {wrappers: [{name: "tool", program: "bin/tool", text: "@program@ @lost@"}]}
take.to lost {take: [{from: "include", to: "v@lost@"}]}
take.from typo {take: [{from: "@typo@"}]}
names release {names: ["lib@release@"]}
END

ok with '{take: [{from: "include", to: "v@release@"}, {from: "lib-@lost@"}]}'
says '"take.from" uses @lost@' 'takes nothing'
test -f t/p/v7/p.h
