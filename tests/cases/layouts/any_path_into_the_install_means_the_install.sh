#!/usr/bin/env bash
# Whatever characters its name has.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda é/x
link é/x/lib64 -> lib
link tools/nvcc -> ../é/x/bin/nvcc
END
id=$(id_of --cuda é/x)
for path in é/x/ é/x/bin/nvcc é/x/lib64 é/x/include/cuda.h é/x/bin/.. tools/nvcc; do
    id_of --cuda $path | is "$id"
done
mv é 'a b[1]*'
id_of --cuda 'a b[1]*/x//' | is "$id"
id_of '--cuda=~/a b[1]*/x' | is "$id"
