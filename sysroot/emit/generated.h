/* The files that gpuroot adds to a tree. They depend on the plan alone, and work from wherever the tree is. */
#pragma once

#include "plan/plan.h"

#define WRAPPER_DIRECTORY "gpuroot/bin"
#define HELPER_DIRECTORY "gpuroot/libexec"
#define CMAKE_TOOLCHAIN "gpuroot/toolchain.cmake"

/* All of them: wrappers, the CMake toolchain file and the Bazel repository. */
void emit_generated(Plan *plan);
/* The scripts that start the packed host toolchain. Its linker looks for needed libraries in `library_path`. */
void emit_host_wrappers(Plan *plan, const GPtrArray *library_path);
/* Adds one generated file. */
void emit_text(Plan *plan, const char *path, const char *text, bool executable);
