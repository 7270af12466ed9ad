#!/usr/bin/env bash
# By the HIP language, and by CXX=hipcc with find_package(hip).
. "${0%/*}/../../support/case.sh"

need_rocm
tree=$(shared_tree rocm)
cp "$REPOSITORY"/examples/bazel/{scale.cu,scale.h,main.cc} .
mv scale.cu scale.hip
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(scale CXX)
add_executable(scale main.cc scale.hip)
if(LANGUAGE)
  enable_language(HIP)
else()
  find_package(hip REQUIRED)
  set_source_files_properties(scale.hip PROPERTIES LANGUAGE CXX)
  target_link_libraries(scale hip::device)
endif()
END
gpuroot exec "$tree" -- sh -e <<'END'
cmake -G Ninja -B language -DLANGUAGE=ON -DCMAKE_HIP_ARCHITECTURES=gfx90a
CXX=hipcc cmake -G Ninja -B package -DGPU_TARGETS=gfx90a
ninja -C language
ninja -C package
END
ninja -C package -t commands | has "$tree/gpuroot/bin/hipcc"
for build in language package; do
    grep -q amdhsa--gfx90a $build/scale
    gpuroot exec "$tree" -- $build/scale | scaled_with_hip
    ninja -C $build -t commands | lacks '[ =IL]/usr/(local|include|lib)'
    ninja -C $build -t deps | lacks ' /usr/'
done
