"""The C++ toolchain of the packed compiler."""

load(":tree.bzl", "TREE")

_CXX = ["c++-compile", "c++-header-parsing", "c++-module-compile", "c++-module-codegen", "linkstamp-compile"]
_COMPILE = _CXX + ["c-compile", "assemble", "preprocess-assemble", "lto-backend"]
_LINK = ["c++-link-executable", "c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]
_INCLUDES = [(Label("//:defs.bzl").workspace_root or ".") + "/" + path for path in TREE["includes"]]

# Bazel's sandbox is made of symlinks. A compiler that resolved them would put absolute paths in its depfiles.
PATH_FLAGS = ["-no-canonical-prefixes"] + (["-fno-canonical-system-headers"] if TREE["compiler"] == "gcc" else [])
MODE_FLAGS = {"dbg": ["-g"], "fastbuild": [], "opt": ["-O2", "-DNDEBUG"]}
CLOCK_FLAGS = ["-Wno-builtin-macro-redefined"] + ["-D__%s__=\"redacted\"" % name for name in ["DATE", "TIME", "TIMESTAMP"]]

def include_flags(cxx):
    """The compiler's own include path, spelled out: Debian's gcc would make it absolute whatever the flags above say."""
    if TREE["compiler"] != "gcc":
        return []
    return ["-nostdinc"] + ["-idirafter" + path for path in _INCLUDES if cxx or "/c++" not in path]

def config_rule(common, config_info, feature, flag_group, flag_set, tool_path, with_feature_set):
    """The rule that describes the toolchain, given one of the two C++ APIs."""

    def flags(actions, values, mode = None):
        conditions = [with_feature_set(features = [mode])] if mode else []
        return flag_set(actions = actions, flag_groups = [flag_group(flags = values)], with_features = conditions)

    def implementation(ctx):
        compiling = [flags(_COMPILE, PATH_FLAGS + CLOCK_FLAGS), flags(_CXX, ["-std=c++17"] + include_flags(True))]
        compiling += [flags(["c-compile", "preprocess-assemble"], include_flags(False))] if include_flags(False) else []
        compiling += [flags(_COMPILE, values, mode) for mode, values in MODE_FLAGS.items() if values]
        linking = [flags(_LINK, ["-no-canonical-prefixes", "-Wl,-z,relro,-z,now"])]
        tools = {"gcc": "cc", "cpp": "cc", "gcov": "gcov", "dwp": "dwp"}
        tools.update({name: name for name in ["ar", "ld", "nm", "objcopy", "objdump", "strip"]})
        return common.create_cc_toolchain_config_info(
            ctx = ctx,
            toolchain_identifier = "gpuroot",
            host_system_name = "local",
            target_system_name = TREE["cpu"] + "-linux-gnu",
            target_cpu = "k8" if TREE["cpu"] == "x86_64" else TREE["cpu"],
            target_libc = "glibc",
            compiler = TREE["compiler"],
            abi_version = "local",
            abi_libc_version = "local",
            cxx_builtin_include_directories = _INCLUDES,
            tool_paths = [tool_path(name = name, path = "bin/" + program) for name, program in tools.items()],
            features = [feature(name = mode) for mode in MODE_FLAGS] + [
                feature(name = "supports_pic", enabled = True),
                feature(name = "supports_dynamic_linker", enabled = True),
                feature(name = "default_compile_flags", enabled = True, flag_sets = compiling),
                feature(name = "default_link_flags", enabled = True, flag_sets = linking),
                feature(name = "default_link_libs", enabled = True, flag_sets = [flags(_LINK, ["-lstdc++", "-lm"])]),
            ],
        )

    return rule(implementation = implementation, provides = [config_info])

def declare_package(api, config, cc_toolchain):
    """The targets of a package that has the C++ API."""
    api(name = "api")
    if not TREE["compiler"]:
        return
    config(name = "config")

    # A toolchain's tools must lie in its own package, so the wrappers have second names here.
    for kind in ["compiler", "linker", "tool"]:
        native.filegroup(name = kind + "_files", srcs = native.glob(["bin/*"]) + ["//:host_%s_files" % kind])
    native.filegroup(name = "files", srcs = [":compiler_files", ":linker_files"])
    cc_toolchain(
        name = "cc_toolchain",
        toolchain_config = ":config",
        all_files = ":files",
        compiler_files = ":compiler_files",
        as_files = ":compiler_files",
        linker_files = ":linker_files",
        ar_files = ":tool_files",
        dwp_files = ":tool_files",
        objcopy_files = ":tool_files",
        strip_files = ":tool_files",
        supports_param_files = True,
    )
