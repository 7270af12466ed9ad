#!/usr/bin/env bash
# The cases in bazel/ give `audit` the logs of real builds.
. "${0%/*}/../../support/case.sh"

cp "$REPOSITORY/tests/fixtures/mixed.log" log
while read -r change; do
    sed "$change" log | exits 1 gpuroot audit --json -
    printed | jq -r '.findings[] | .cause + " " + .path' | is \
        'toolkit-header /elsewhere/rocm/llvm/lib/clang/17.0.0/include/stddef.h' \
        'symlink /elsewhere/rocm-5.7.1/include/hip/hip_runtime.h' \
        'host-header /usr/include/zstd.h' \
        'project-header gpu/my util.h' \
        'project-header external/eigen/Eigen/Core' \
        'toolkit-header /usr/include/nccl.h'
done <<'END'
s/^//
s/$/\r/
s/ERROR:/\x1b[31m\x1b[1mERROR: \x1b[0m/; s/^/\r\x1b[1A\x1b[K/; s/$/\x1b[0m/
s/^/2024-05-01T10:11:12.3456789Z /
s/^/[10:11:12] /
s/^/> /
G
1s/^/\xef\xbb\xbf/
s/^ *//; s/$/  /
s/^/#12 4.5 /
s/'\([^']*\)'/\xe2\x80\x98\1\xe2\x80\x99/g
END
exits 1 gpuroot audit log
says '/elsewhere/rocm -> /elsewhere/rocm-5.7.1' 'add the target of @eigen' 'gpuroot build --cuda /usr/local/cuda --nccl /usr'

echo 'INFO: Build completed successfully, 5 total actions' | gpuroot audit - | has 'no offending header'
head -n 3 log | exits 2 gpuroot audit -
says 'not the quoted paths'
echo 'Dear Sir' | exits 2 gpuroot audit -
says 'neither a depfile nor a Bazel log'
iconv -t utf-16 log | exits 2 gpuroot audit -
says UTF-16
