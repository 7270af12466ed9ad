# cmake -B build --toolchain TREE/gpuroot/toolchain.cmake && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(gpuroot_example CXX)

set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "The GPUs to compile for")
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

add_executable(count count.cu)
target_link_libraries(count PRIVATE CUDA::cudart)
set_target_properties(count PROPERTIES CUDA_RUNTIME_LIBRARY Shared)
