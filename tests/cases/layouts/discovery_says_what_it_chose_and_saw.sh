#!/usr/bin/env bash
# The environment comes before PATH.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda one
cuda two
END
CUDA_HOME=$PWD/one/ PATH=$PWD/two/bin:$PATH ok pack --dry-run
says "using cuda at $PWD/one (from \$CUDA_HOME)" '/two (nvcc is on PATH); --cuda selects it'
