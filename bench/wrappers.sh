# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
need_full
bin=$("$GPUROOT" unpack full.tar.zst)/gpuroot/bin
cp "$repository/examples/cmake/count.cu" .
printf '#include <cstdio>\n#include <vector>\nint main() { std::printf("%%zu", std::vector<int>(3).size()); }\n' >small.cc
race 15 own-cc 'g++ -O2 -c small.cc' tree-cc "'$bin/c++' -O2 -c small.cc"
race 5 own-cu "'$source_tree/bin/nvcc' -arch=sm_80 -c count.cu" tree-cu "'$bin/nvcc' -arch=sm_80 -c count.cu"
race 30 own-link 'g++ small.o -o small' tree-link "'$bin/c++' small.o -o small"
for job in cc cu link; do
    quick_row "own-$job" "the install's compiler: $job"
    quick_row "tree-$job" "the tree's wrapper: $job"
    verdict 'times the time' "$(median "tree-$job")" "$(median "own-$job")" '<=' 1.05
done
