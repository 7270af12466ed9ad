"""gpu_library, and the rules behind the root package."""

load(":api.bzl", "CcApi", "api_package")
load(":toolchain.bzl", "CLOCK_FLAGS", "MODE_FLAGS", "PATH_FLAGS", "include_flags")
load(":tree.bzl", "TREE")

_CC_TOOLCHAIN = "@bazel_tools//tools/cpp:toolchain_type"

_CompilerInfo = provider(doc = "A GPU compiler.", fields = ["language", "program", "files", "device_link_files", "archs"])
_RelocatableInfo = provider(doc = "Objects whose device code is not linked yet.", fields = ["objects"])

def _cc(ctx):
    api = ctx.attr.api[CcApi]
    toolchain = ctx.toolchains[_CC_TOOLCHAIN]
    toolchain = toolchain.cc if hasattr(toolchain, "cc") else toolchain
    features = api.cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    return struct(common = api.cc_common, CcInfo = api.CcInfo, toolchain = toolchain, features = features)

def _cc_rule(implementation, attrs):
    attrs = dict(attrs, api = attr.label(), deps = attr.label_list(), defines = attr.string_list())
    attrs.update(hdrs = attr.label_list(allow_files = True), includes = attr.string_list())
    attrs.update(data = attr.label_list(allow_files = True))
    return rule(implementation = implementation, attrs = attrs, fragments = ["cpp"], toolchains = [_CC_TOOLCHAIN])

def _join(*parts):
    return "/".join([part for part in parts if part and part != "."]) or "."

def _own_headers(ctx, cc):
    """This target's headers and those of its dependencies, as a CcInfo."""
    root = ctx.label.workspace_root
    roots = [""] + ([ctx.bin_dir.path] if [file for file in ctx.files.hdrs if not file.is_source] else [])
    own = cc.common.create_compilation_context(
        headers = depset(ctx.files.hdrs),
        defines = depset(ctx.attr.defines),
        quote_includes = depset([_join(root), _join(ctx.bin_dir.path, root)]),
        system_includes = depset([_join(at, root, ctx.label.package, path) for path in ctx.attr.includes for at in roots]),
    )
    for dep in ctx.attr.deps:
        if cc.CcInfo not in dep:
            fail("%s is not a C++ or GPU library" % dep.label, attr = "deps")
    return [cc.CcInfo(compilation_context = own)] + [dep[cc.CcInfo] for dep in ctx.attr.deps]

def _providers(ctx, cc, infos, linking, files):
    runfiles = ctx.runfiles(ctx.files.data).merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps + ctx.attr.data])
    merged = cc.common.merge_cc_infos(direct_cc_infos = [infos[0], cc.CcInfo(linking_context = linking)], cc_infos = infos[1:])
    return [merged, DefaultInfo(files = depset(files), runfiles = runfiles)]

def _prebuilt_library(ctx):
    cc = _cc(ctx)
    kinds = [("static_library" if file.extension == "a" else "dynamic_library", file) for file in ctx.files.libraries]
    kinds += [("interface_library", file) for file in ctx.files.stubs]
    libraries = [
        cc.common.create_library_to_link(actions = ctx.actions, feature_configuration = cc.features, cc_toolchain = cc.toolchain, **{kind: file})
        for kind, file in kinds
    ]

    # A program's search path serves only the libraries that the program itself names. So it names them all, even
    # those that it reaches through another, or the machine's copies would be loaded.
    keep = ["-Wl,--push-state,--no-as-needed,%s,--pop-state" % library.dynamic_library.path for library in libraries if library.dynamic_library]
    inputs = cc.common.create_linker_input(owner = ctx.label, libraries = depset(libraries), user_link_flags = depset(keep))
    linking = cc.common.create_linking_context(linker_inputs = depset([inputs]))
    return _providers(ctx, cc, _own_headers(ctx, cc), linking, ctx.files.libraries)

_prebuilt_library_rule = _cc_rule(_prebuilt_library, {
    "libraries": attr.label_list(allow_files = True),
    "stubs": attr.label_list(allow_files = True),
})

def prebuilt_library(name, **attributes):
    _prebuilt_library_rule(name = name, api = Label(api_package() + ":api"), **attributes)

def _gpu_compiler(ctx):
    files = depset([ctx.file.program] + ctx.files.files)
    return [DefaultInfo(files = files), _CompilerInfo(
        language = ctx.attr.language,
        program = ctx.file.program,
        files = files,
        device_link_files = depset(ctx.files.device_link_files),
        archs = ctx.attr.archs,
    )]

gpu_compiler = rule(implementation = _gpu_compiler, attrs = {
    "language": attr.string(),
    "program": attr.label(allow_single_file = True),
    "files": attr.label_list(allow_files = True),
    "device_link_files": attr.label_list(allow_files = True),
    "archs": attr.string_list(),
})

def host_toolchain(name):
    constraints = [Label("@platforms//os:linux"), Label("@platforms//cpu:" + TREE["cpu"])]
    native.toolchain(
        name = name,
        toolchain = Label(api_package() + ":cc_toolchain"),
        toolchain_type = _CC_TOOLCHAIN,
        exec_compatible_with = constraints,
        target_compatible_with = constraints,
    )

def _common_flags(ctx, cc, compiler):
    """What compiling and device linking have in common."""
    archs = ctx.attr.archs or compiler.archs
    for arch in archs:
        if not arch.startswith(("sm_", "compute_") if compiler.language == "cuda" else "gfx"):
            fail("%s is not a target of the %s compiler; write it like %s" % (arch, compiler.language, compiler.archs[0]), attr = "archs")
    if compiler.language == "hip":
        return ["--offload-arch=" + arch for arch in archs] + ["-fPIC"] + (["-fgpu-rdc"] if ctx.attr.rdc else [])

    # nvcc would otherwise write the names of its temporary files into the object.
    flags = ["--objdir-as-tempdir", "-Wno-deprecated-gpu-targets"]
    flags += ["-gencode=arch=compute_%s,code=%s" % (arch.split("_")[1], arch) for arch in archs]
    flags += ["-Xcompiler=" + flag for flag in ["-fPIC"] + PATH_FLAGS + include_flags(True)]
    return flags if TREE["compiler"] else flags + ["-ccbin", cc.toolchain.compiler_executable]

def _run(ctx, cc, compiler, mnemonic, arguments, inputs, outputs):
    ctx.actions.run(
        executable = compiler.program,
        arguments = _common_flags(ctx, cc, compiler) + arguments + ["-o", outputs[0].path],
        inputs = depset(transitive = [compiler.files] + inputs + ([] if TREE["compiler"] else [cc.toolchain.all_files])),
        outputs = outputs,
        # Compilers record $PWD in debug information when it names the current directory.
        env = {"PATH": "/usr/bin:/bin", "PWD": "/proc/self/cwd", "GPUROOT_DECLARED_ONLY": "1"},
        mnemonic = mnemonic,
        progress_message = "%s %s" % ("Compiling" if mnemonic == "GpuCompile" else "Linking device code of", outputs[0].short_path),
    )

def _compile(ctx, cc, compiler, context, source, private):
    stem = "_gpu_objs/%s/%s" % (ctx.label.name, source.short_path.replace("../", "external/"))
    output, depfile = ctx.actions.declare_file(stem + "/" + source.basename + ".o"), ctx.actions.declare_file(stem + ".d")
    cuda = compiler.language == "cuda"
    flags = ["-c", "-x", "cu" if cuda else "hip", source.path, "-MD", "-MF", depfile.path]
    if cuda:
        # These two tools would record the source's absolute path.
        flags += [flag for tool in ["-Xcudafe", "-Xcicc"] for flag in [tool, "--orig_src_path_name=" + source.path]]
        flags += ["-rdc=true"] if ctx.attr.rdc else []
    else:
        flags += ["-cuid=" + output.short_path] + CLOCK_FLAGS
    chosen = [flag for flag in ctx.attr.copts if flag.startswith(("-std", "--std", "-O"))]
    defaults = ["-std=c++17"] + MODE_FLAGS[ctx.var["COMPILATION_MODE"]]
    flags += [flag for flag in defaults if not [given for given in chosen if given.lstrip("-")[0] == flag[1]]]
    flags += ["-D" + define for define in context.defines.to_list() + ctx.attr.local_defines]
    flags += ["-I" + path for path in context.includes.to_list()]
    flags += [("-I" if cuda else "-iquote") + path for path in context.quote_includes.to_list()]
    system = context.system_includes.to_list() + getattr(context, "external_includes", depset()).to_list()
    flags += [flag for path in system for flag in ["-isystem", path]]
    _run(ctx, cc, compiler, "GpuCompile", flags + ctx.attr.copts, [depset([source] + private), context.headers], [output, depfile])
    return output

def _device_link(ctx, cc, compiler, objects):
    """The objects that the host linker gets in place of relocatable ones."""
    output = ctx.actions.declare_file("_gpu_objs/%s/device_link/%s.o" % (ctx.label.name, ctx.label.name.replace("/", "_")))
    cuda = compiler.language == "cuda"
    flags = ["-dlink"] if cuda else ["--hip-link", "-r", "-nostdlib", "-no-hip-rt"]
    inputs = [depset(objects), compiler.device_link_files]
    _run(ctx, cc, compiler, "GpuDeviceLink", flags + [file.path for file in objects], inputs, [output])
    return objects + [output] if cuda else [output]

def _gpu_library(ctx):
    cc = _cc(ctx)
    compiler = ctx.attr.compiler[_CompilerInfo]
    infos = _own_headers(ctx, cc) + [ctx.attr.runtime[cc.CcInfo]]
    context = cc.common.merge_cc_infos(cc_infos = infos).compilation_context
    sources = [file for file in ctx.files.srcs if file.extension in ["cu", "hip", "cc", "cpp", "cxx"]]
    private = [file for file in ctx.files.srcs if file not in sources]
    objects = [_compile(ctx, cc, compiler, context, source, private) for source in sources]

    unlinked = depset(transitive = [dep[_RelocatableInfo].objects for dep in ctx.attr.deps if _RelocatableInfo in dep])
    if not ctx.attr.rdc and (unlinked or not ctx.attr.device_link):
        fail("%s needs rdc = True, to take part in a device link" % ctx.label)
    files = list(objects)
    if ctx.attr.rdc:
        unlinked, objects = depset(objects, transitive = [unlinked]), []
    if ctx.attr.device_link and unlinked:
        unlinked, objects = depset(), _device_link(ctx, cc, compiler, unlinked.to_list())

    linking, outputs = cc.common.create_linking_context_from_compilation_outputs(
        actions = ctx.actions,
        name = ctx.label.name,
        feature_configuration = cc.features,
        cc_toolchain = cc.toolchain,
        compilation_outputs = cc.common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects)),
        user_link_flags = ctx.attr.linkopts,
        alwayslink = ctx.attr.alwayslink,
        disallow_dynamic_library = True,
    )
    library = outputs.library_to_link
    archive = library and (library.pic_static_library or library.static_library)
    return _providers(ctx, cc, infos, linking, [archive] if archive else files) + [_RelocatableInfo(objects = unlinked)]

_gpu_library_rule = _cc_rule(_gpu_library, {
    "srcs": attr.label_list(allow_files = True),
    "archs": attr.string_list(),
    "copts": attr.string_list(),
    "linkopts": attr.string_list(),
    "local_defines": attr.string_list(),
    "alwayslink": attr.bool(),
    "rdc": attr.bool(),
    "device_link": attr.bool(default = True),
    "compiler": attr.label(providers = [_CompilerInfo]),
    "runtime": attr.label(),
})

def gpu_library(name, language = None, **attributes):
    """Compiles CUDA or HIP sources into a library that cc_library, cc_binary and cc_test can depend on.

    Args:
      name: the target's name.
      language: "cuda" or "hip". Needed only with an archive that holds both compilers, where the default is "cuda".
      **attributes: srcs, hdrs, deps, data, includes, defines, local_defines, copts, linkopts and alwayslink as for
        cc_library; archs, such as ["sm_90"] or ["gfx90a"]; rdc, for relocatable device code; and device_link = False,
        to leave such code for the gpu_library that depends on this one to link.
    """
    languages = TREE["languages"]
    language = language or (sorted(languages) + ["CUDA or HIP"])[0]
    if language not in languages:
        fail("this archive was packed without a compiler for " + language)
    _gpu_library_rule(
        name = name,
        api = Label(api_package() + ":api"),
        compiler = Label("//:" + languages[language]["compiler"]),
        runtime = Label("//:" + languages[language]["runtime"]),
        **attributes
    )
