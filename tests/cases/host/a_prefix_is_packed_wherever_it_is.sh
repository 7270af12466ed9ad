#!/usr/bin/env bash
# A gcc in a prefix of its own gives one ID through a link, and after a move.
. "${0%/*}/../../support/case.sh"

lay_out <<<'file p/a'
gpuroot build -q --no-smoke --add p=p --dir t
mkdir one
clone t/usr one/gcc
ln -s one/gcc current
id=$(gpuroot build -q --add p=p --host-cxx current/bin/g++ --json | jq -er .id)
mv one two
gpuroot build --add p=p --host-cxx two/gcc/bin/g++ --dry-run --expect "$id"
gpuroot build --add p=p --host-cxx two/gcc/bin/g++ --dry-run --why usr/lib/gcc | has /two/gcc/lib/gcc/
