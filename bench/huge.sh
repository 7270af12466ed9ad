# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
mkdir huge
# Incompressible at both ends, so that the buffers fill as they do for real libraries.
head -c 256M /dev/urandom >huge/data
truncate -s 8G huge/data
head -c 256M /dev/urandom >>huge/data
measure huge_pack '"$GPUROOT" build -q --no-host --no-smoke -o huge.tar.zst --add huge=huge'
measure huge_unpack '"$GPUROOT" unpack huge.tar.zst -o out'
cmp huge/data out/huge/data
row huge_pack 'one file of 8.25 GiB, pack (once)'
verdict 'MB for each thread' "$(peak huge_pack)" "$threads" '<=' 256
row huge_unpack 'one file of 8.25 GiB, unpack (once)'
verdict 'MB for each thread' "$(peak huge_unpack)" "$threads" '<=' 256
