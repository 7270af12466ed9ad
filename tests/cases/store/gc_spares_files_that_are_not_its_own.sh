#!/usr/bin/env bash
# The store may be a directory that holds other things.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
gpuroot unpack a.tar.zst
echo mine >.store/objects/main.o
gpuroot store gc --max-size 1
ls .store/objects >left
is main.o <left
