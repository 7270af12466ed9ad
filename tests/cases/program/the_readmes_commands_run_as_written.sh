#!/usr/bin/env bash
# Those of its Use section.
. "${0%/*}/../../support/case.sh"

need_cuda
cp "$REPOSITORY/examples/cmake/count.cu" .
sed -n '/^## Use/,/^## [A-Z]/s/^\$ //p' "$REPOSITORY/README.md" | sed "s|/usr/local/cuda|$CUDA|" >commands
wc -l <commands | at_least 4
bash -e commands | has 'compiled, linked and loaded' register_toolchains 'ok: all'
./count | counted
