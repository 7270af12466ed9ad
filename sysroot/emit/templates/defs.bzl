"""What BUILD files load from this repository."""

load("//gpuroot/bazel:rules.bzl", _gpu_library = "gpu_library")

gpu_library = _gpu_library
