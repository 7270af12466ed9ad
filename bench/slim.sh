# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
need_full
"$GPUROOT" build -q --cuda "$source_tree" --only nvcc,cudart -o slim.tar.zst | grep '^smoke'
verdict "--only nvcc,cudart, $(size slim.tar.zst) bytes" "$(size slim.tar.zst)" "$(size full.tar.zst)" '<=' 0.1
