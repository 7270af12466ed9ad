"""The actions that run a GPU compiler: nvcc or clang for CUDA, and clang for HIP."""

load(":api.bzl", "CcApi")
load(":host_flags.bzl", "for_clang", "for_nvcc", "from_the_build", "standard_of")
load(":library.bzl", "configure_cc")
load(":offer.bzl", "compiler_of", "offered")
load(":settings.bzl", "flag_value", "numbers_of")
load(":toolchain.bzl", "CLOCK_FLAGS", "FEATURE_FLAGS", "MODE_FLAGS", "include_flags", "path_flags")

def _is_arch(language, arch):
    if language == "hip":
        return arch.startswith("gfx") and arch.split(":")[0].replace("-", "").isalnum()
    kind, _, number = arch.partition("_")
    return kind in ["sm", "compute", "lto"] and number.rstrip("af").isdigit()

def _archs(ctx, compiler):
    # The flag may serve both languages at once.
    flagged = [arch.strip() for item in flag_value(ctx.attr._archs) for arch in item.split(";") if arch.strip()]
    other = "hip" if compiler.language == "cuda" else "cuda"
    own = [arch for arch in flagged if not _is_arch(other, arch)]
    ptx = [compiler.archs[-1].replace("sm_", "compute_")] if compiler.language == "cuda" else []
    archs = ctx.attr.archs or own or flagged or compiler.archs + ptx
    for arch in archs:
        if not _is_arch(compiler.language, arch):
            where = "attribute archs" if ctx.attr.archs else "--%s" % ctx.attr._archs.label
            fail("%s: %s is not a target of the %s compiler; write it like \"%s\"" % (where, arch, compiler.language, compiler.archs[0]))
    return archs

def _headers_for_clang(cc, offer):
    if "clang" not in cc.toolchain.compiler:
        fail("flags/compiler=clang needs a C++ toolchain that is clang, and this one is %s; pack with --host-cxx clang++" % cc.toolchain.compiler)
    if "curand" not in offer.libraries:
        fail("flags/compiler=clang: clang includes a header of cuRAND in every source; pack with curand")
    return offer.libraries["curand"].to_list()[0]

def describe_job(ctx):
    """All that the actions of one target share."""
    api = ctx.attr.api[CcApi]
    cc = configure_cc(ctx, api.cc_common)
    offer = offered(ctx.attr.offer)
    compiler = compiler_of(offer, ctx.attr.language)
    if not ctx.target_platform_has_constraint(getattr(ctx.attr, "_" + compiler.cpu)[platform_common.ConstraintValueInfo]):
        fail("the archive compiles for %s; pass --platforms=%s" % (compiler.cpu, Label("//:this/platform")))
    cuda = compiler.language == "cuda"
    clang_for_cuda = cuda and flag_value(ctx.attr._compiler) == "clang"
    return struct(
        cc = cc,
        compiler = compiler,
        cuda = cuda,
        nvcc = cuda and not clang_for_cuda,
        curand = _headers_for_clang(cc, offer) if clang_for_cuda else None,
        archs = _archs(ctx, compiler),
        context = ctx.attr.headers[api.CcInfo].compilation_context,
    )

def number_of(arch):
    return arch.partition("_")[2]

def _nvcc_flags(job, archs):
    # nvcc would otherwise write the names of its temporary files into the object.
    flags = ["--objdir-as-tempdir", "-Wno-deprecated-gpu-targets"]
    flags += ["-gencode=arch=compute_%s,code=%s" % (number_of(arch), arch) for arch in archs]
    host = job.compiler.host
    flags += ["-Xcompiler=" + flag for flag in ["-fPIC"] + path_flags(host) + include_flags(host, job.compiler.host_includes)]
    return flags if host else flags + ["-ccbin", job.cc.toolchain.compiler_executable]

def _hip_flags(archs):
    return ["--offload-arch=" + arch for arch in archs] + ["-fPIC"]

def _cuda_clang_flags(job, archs):
    flags = ["--cuda-path=" + job.compiler.directory, "-Wno-unknown-cuda-version", "-no-canonical-prefixes", "-fPIC"]
    flags += ["--cuda-gpu-arch=sm_" + number_of(arch) for arch in archs] + ["--no-cuda-include-ptx=all"]
    flags += ["--cuda-include-ptx=sm_" + number_of(arch) for arch in archs if arch.startswith("compute_")]
    return flags + [flag for path in job.curand.includes for flag in ["-idirafter", path]]

def _driver(job, source, archs, output):
    """The program that compiles `source`, and its first flags."""
    if job.nvcc:
        # These two tools would record the source's absolute path.
        relative = [flag for tool in ["-Xcudafe", "-Xcicc"] for flag in [tool, "--orig_src_path_name=" + source.path]]
        return [job.compiler.program.path] + _nvcc_flags(job, archs) + relative + ["-x", "cu"]
    repeatable = ["-cuid=" + output.short_path] + CLOCK_FLAGS
    if job.cuda:
        return [job.cc.toolchain.compiler_executable] + _cuda_clang_flags(job, archs) + repeatable + ["-x", "cuda"]
    return [job.compiler.program.path] + _hip_flags(archs) + repeatable + ["-x", "hip"]

def _expanded(ctx, attribute):
    """An attribute's words, as cc_library reads its own."""
    located = [ctx.expand_location(text, ctx.attr.data) for text in getattr(ctx.attr, attribute)]
    return [word for text in located for word in ctx.tokenize(ctx.expand_make_variables(attribute, text, {}))]

def _host_flags(ctx, job, copts):
    same_family = job.cuda or "clang" in job.cc.toolchain.compiler
    build = [flag for name, flags in FEATURE_FLAGS.items() if name in ctx.features for flag in flags]
    build += ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    flags = from_the_build(build, same_family)
    if [flag for flag in copts if flag.startswith("-O")]:
        flags = [flag for flag in flags if not flag.startswith("-O")]
    defines = ["-D" + define for define in job.context.defines.to_list() + _expanded(ctx, "local_defines")]
    return defines + flags + flag_value(ctx.attr._host_copts) + _expanded(ctx, "host_copts")

def _default_flags(ctx, job, copts):
    """The standard and the compilation mode's flags, unless `copts` has its own."""
    standard = standard_of(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts)
    if job.nvcc and numbers_of(job.compiler.version) < [12]:
        standard = "c++17"
    flags = [] if [flag for flag in copts if flag.startswith(("-std", "--std"))] else ["-std=" + standard]
    optimises = [flag for flag in copts if flag.startswith("-O")]
    return flags, [flag for flag in MODE_FLAGS[ctx.var["COMPILATION_MODE"]] if not (optimises and flag.startswith("-O"))]

def _search_flags(job):
    context = job.context
    flags = ["-I" + path for path in context.includes.to_list()]
    flags += [("-I" if job.nvcc else "-iquote") + path for path in context.quote_includes.to_list()]
    system = context.system_includes.to_list() + getattr(context, "external_includes", depset()).to_list()
    return flags + [flag for path in system for flag in ["-isystem", path]]

def _response_file_word(word):
    for special in ["\\", "\"", "'", " ", "\t"]:
        word = word.replace(special, "\\" + special)
    return word

def _in_file(ctx, mention):
    return ctx.actions.args().use_param_file(mention, use_always = True).set_param_file_format("multiline")

def _options(ctx, job):
    """What follows the source on the command line: lists of flags, and files of them."""
    copts = flag_value(ctx.attr._copts) + ctx.attr.copts
    standard, mode = _default_flags(ctx, job, copts)
    host = _host_flags(ctx, job, copts)
    if not job.nvcc:
        words = standard + mode + _search_flags(job) + for_clang(host) + copts
        return [_in_file(ctx, "@%s").add_all(words, map_each = _response_file_word)]

    # nvcc splits its flags at commas and hands them to a shell. What is in a file reaches the host compiler as it is.
    host, own = for_nvcc(mode + host)
    in_file = _in_file(ctx, "-Xcompiler=@%s").add_all(host, map_each = _response_file_word)
    return [in_file, ctx.actions.args().add_all(standard + own + _search_flags(job) + copts)]

def _quoted(text):
    return "'" + text.replace("'", "'\\''") + "'"

def _file_pattern(file):
    return _quoted(file.path) + ") ;;"

def _directory_pattern(path):
    return _quoted(path) + "/*) ;;"

def _declarations(ctx, job, files):
    """The shell function that compile.sh asks. A toolchain from outside the archive has its headers on the machine."""
    text = _in_file(ctx, "%s").add("is_declared() { case $1 in")
    text.add_all(job.compiler.host_includes if job.compiler.host else [""], map_each = _directory_pattern)
    text.add_all([] if job.compiler.host else job.cc.toolchain.built_in_include_directories, map_each = _directory_pattern)
    return text.add_all(files, map_each = _file_pattern).add("*) return 1 ;; esac; }")

def _tools(job):
    uses_the_toolchain = job.curand or not job.compiler.host
    return [job.compiler.files] + ([job.cc.toolchain.all_files] if uses_the_toolchain else [])

# Compilers record $PWD in debug information when it names the current directory.
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "PWD": "/proc/self/cwd", "GPUROOT_DECLARED_ONLY": "1"}

def compile_source(ctx, job, source, archs, stage, output):
    """Compiles `source` for `archs`. The flags of `stage` say what kind of file `output` is."""
    depfile = ctx.actions.declare_file(output.basename + ".d", sibling = output)
    headers = [job.context.headers] + ([job.curand.headers] if job.curand else [])
    inputs = depset([source] + private_headers(ctx), transitive = headers + [job.compiler.files])
    command = _driver(job, source, archs, output) + stage + [source.path, "-MD", "-MF", depfile.path, "-o", output.path]
    owner = "%s//%s:%s" % (ctx.label.workspace_name and "@" + ctx.label.workspace_name, ctx.label.package, ctx.attr.owner)

    # clang's depfile is of its host pass alone. Every pass adds to this list.
    lists = [] if job.nvcc else [ctx.actions.declare_file(output.basename + ".headers", sibling = output)]
    listing = {"CC_PRINT_HEADERS": "1", "CC_PRINT_HEADERS_FILE": lists[0].path} if lists else {}
    ctx.actions.run(
        executable = ctx.file._compile,
        arguments = [owner, source.path, depfile.path, _declarations(ctx, job, inputs)] + command + _options(ctx, job),
        inputs = depset(transitive = [inputs] + _tools(job)),
        outputs = [output, depfile] + lists,
        env = dict(_ENVIRONMENT, **listing),
        mnemonic = "GpuCompile",
        progress_message = "Compiling " + source.short_path,
    )

_GPU_SOURCES = ["cu", "hip", "cc", "cpp", "cxx", "c++", "C"]

def gpu_sources(ctx):
    return [file for file in ctx.files.srcs if file.extension in _GPU_SOURCES]

def private_headers(ctx):
    return [file for file in ctx.files.srcs if file.extension not in _GPU_SOURCES]

def link_device_code(ctx, job, objects, output):
    """Returns what the host linker gets in place of the relocatable `objects`."""
    if job.cuda:
        flags = _nvcc_flags(job, [arch.replace("lto_", "sm_") for arch in job.archs]) + ["-dlink"]
        flags += ["-dlto"] if [arch for arch in job.archs if arch.startswith("lto_")] else []
    else:
        flags = _hip_flags(job.archs) + ["-fgpu-rdc", "--hip-link", "-r", "-nostdlib", "-no-hip-rt"]
    ctx.actions.run(
        executable = job.compiler.program,
        arguments = flags + ctx.attr.device_linkopts + [file.path for file in objects] + ["-o", output.path],
        inputs = depset(objects, transitive = _tools(job) + [job.compiler.device_link_files]),
        outputs = [output],
        env = _ENVIRONMENT,
        mnemonic = "GpuDeviceLink",
        progress_message = "Linking device code of " + output.short_path,
    )
    return objects + [output] if job.cuda else [output]
