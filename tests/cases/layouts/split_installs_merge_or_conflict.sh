#!/usr/bin/env bash
# Equal files merge, and different ones are both named.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda whole
file whole/include/cublas.h
cuda a
file b/include/cublas.h
file b/include/cuda_runtime.h
file c/include/cuda_runtime.h other
file e/include/cuda_runtime.h CUDA_RUNTIME.H
file d/include/cuda.h/inner
END
id=$(id_of --cuda whole)
id_of --cuda a --cuda b | is "$id"
id_of --cuda b --cuda a | is "$id"
exits 2 pack --cuda a --cuda c
says 'two different files for cuda/include/cuda_runtime.h' 'a/include/cuda_runtime.h and ' c/include/cuda_runtime.h
exits 2 pack --cuda a --cuda e # of the same size
says 'two different files'
exits 2 pack --cuda a --cuda d
says 'both a file'
