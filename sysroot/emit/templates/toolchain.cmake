# Builds with this tree's compilers and libraries, from wherever it is:
#     cmake --toolchain TREE/gpuroot/toolchain.cmake ...
get_filename_component(GPUROOT "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)

if(EXISTS "${GPUROOT}/gpuroot/bin/cc")
  set(CMAKE_C_COMPILER "${GPUROOT}/gpuroot/bin/cc")
  set(CMAKE_CXX_COMPILER "${GPUROOT}/gpuroot/bin/c++")
  set(CMAKE_CUDA_HOST_COMPILER "${GPUROOT}/gpuroot/bin/c++")
  foreach(tool ar ranlib nm objcopy objdump strip)
    string(TOUPPER ${tool} variable)
    set(CMAKE_${variable} "${GPUROOT}/gpuroot/bin/${tool}" CACHE FILEPATH "${tool} of the tree")
  endforeach()
  # find_library() and its kin look in the tree and in CMAKE_PREFIX_PATH, not among the machine's own files.
  set(CMAKE_SYSTEM_IGNORE_PREFIX_PATH / /usr /usr/local /opt)
  list(APPEND CMAKE_LIBRARY_PATH "${GPUROOT}/@libc_directory@")
endif()

if(EXISTS "${GPUROOT}/gpuroot/bin/nvcc")
  set(CMAKE_CUDA_COMPILER "${GPUROOT}/gpuroot/bin/nvcc")
  set(CUDAToolkit_ROOT "${GPUROOT}/@cuda_directory@")
endif()

if(EXISTS "${GPUROOT}/gpuroot/bin/hip-clang++")
  set(CMAKE_HIP_COMPILER "${GPUROOT}/gpuroot/bin/hip-clang++")
  set(CMAKE_HIP_COMPILER_ROCM_ROOT "${GPUROOT}/@hip_directory@")
endif()

foreach(component @directories@)
  list(APPEND CMAKE_PREFIX_PATH "${GPUROOT}/${component}")
endforeach()
