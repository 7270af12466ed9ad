/* The places in a tree that are gpuroot's own (docs/format.md). */
#pragma once

#define WRAPPER_DIRECTORY "gpuroot/bin"
#define HELPER_DIRECTORY "gpuroot/libexec"
#define LINK_FLAGS "gpuroot/link-flags.sh"
#define LINK_NEEDS "gpuroot/link-needs.sh"
#define CMAKE_TOOLCHAIN "gpuroot/toolchain.cmake"
#define SYSTEM_LIBRARY_DIRECTORY "usr/lib/gpuroot"
/* Holds a directory for each system library that a component's libraries load, so that one can be offered alone. */
#define LONE_LIBRARY_DIRECTORY "gpuroot/lib"
/* Holds interfaces under their SONAMEs, for a linker to find what another library needs. On no loader's path. */
#define NEEDED_DIRECTORY "gpuroot/needed"

#define BAZEL_MODULE "MODULE.bazel"
#define BAZEL_PARTS "gpuroot/bazel/parts.bzl"

/* The parts of a split export that are no library's. No component can have these names. */
#define HUB_PART "gpuroot"
#define CORE_PART "host"
#define LINKERS_PART "host.linkers"

/* The components that come from no recipe. */
#define GENERATED_OWNER "gpuroot"
#define HOST_OWNER "host"
#define TOOLS_OWNER "host.tools"
#define SYSTEM_OWNER "system"
