#!/usr/bin/env bash
# File systems cap the links to one file.
. "${0%/*}/../../support/case.sh"

mkdir p
for i in $(seq 2100); do echo same >"p/$i"; done
touch p/e1 p/e2
pack -q --add p=p --dir t
find t/p -type f -printf '%n %i\n' | sort -u | cut -d' ' -f1 | sort -n | is 1 1 100 1000 1000
