"""The C++ API up to Bazel 7."""

load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("//gpuroot/bazel:api.bzl", "api_rule")
load("//gpuroot/bazel:toolchain.bzl", "config_rule", "declare_package")

api = api_rule(CcInfo, cc_common)
config = config_rule(cc_common, CcToolchainConfigInfo, feature, flag_group, flag_set, tool_path, with_feature_set)

def declare():
    declare_package(api, config, native.cc_toolchain)
