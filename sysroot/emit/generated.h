/* The files that gpuroot adds to a tree. They depend on the plan alone, and work from wherever the tree is. */
#pragma once

#include "plan/plan.h"

/* All of them: wrappers, the CMake toolchain file and the Bazel repository. */
bool emit_generated(Plan *plan, struct error *err);
/* The scripts that start the packed host toolchain. Its linker looks for needed libraries in `library_path`. */
void emit_host_wrappers(Plan *plan, const GPtrArray *library_path);
