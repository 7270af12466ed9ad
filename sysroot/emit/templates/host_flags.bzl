"""Which of a build's C++ flags a GPU source gets, and in which form."""

_TAKE_A_VALUE = ["-D", "-U", "-I", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-x", "--param", "-Xclang", "-mllvm", "-Xassembler", "-Xpreprocessor", "-MF", "--sysroot"]
_PREPROCESSOR = ("-D", "-U", "-I", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-Wp,-D", "-Wp,-U")

# The code that a GPU compiler generates draws warnings, and breaks in link-time optimisation.
_NEVER = ("-W", "-w", "-pedantic", "-flto", "-ffat-lto", "-gsplit-dwarf", "-std", "--std", "-x", "-M", "-save-temps", "-fmodule", "-fplugin")

# What changes the code's meaning or speed, and clang spells as gcc does. Each -f also stands for its -fno-.
_BOTH_KNOW = ("-march=", "-mtune=", "-mcpu=", "-mcmodel=", "-gdwarf", "-fvisibility", "-fpack-struct", "-fstack-protector", "-ffile-prefix-map=", "-fdebug-prefix-map=")
_BOTH_KNOW_EXACTLY = ["-O", "-O0", "-O1", "-O2", "-O3", "-Os", "-Og", "-Ofast", "-g", "-g0", "-g1", "-g2", "-g3", "-pthread"] + [
    prefix + name
    for prefix, names in [
        ("-f", "exceptions rtti signed-char unsigned-char short-enums short-wchar strict-aliasing wrapv omit-frame-pointer"),
        ("-f", "function-sections data-sections sized-deallocation aligned-new char8_t fast-math math-errno threadsafe-statics"),
        ("-m", "sse3 ssse3 sse4 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512cd avx512dq avx512vl fma f16c bmi bmi2 popcnt"),
    ]
    for name in names.split(" ")
]

# clang would apply these to the device code too.
_HOST_ONLY = ("-fsanitize", "-fprofile", "-ftest-coverage", "-fcoverage", "-ffast-math", "-fstack-protector", "-fcf-protection")

def _options(flags):
    """Each flag in a list with its value, if that stands apart."""
    options = []
    for flag in flags:
        if options and len(options[-1]) == 1 and options[-1][0] in _TAKE_A_VALUE:
            options[-1].append(flag)
        else:
            options.append([flag])
    return options

def _is_portable(flag):
    positive = flag.replace("-fno-", "-f", 1).replace("-mno-", "-m", 1)
    return positive.startswith(_BOTH_KNOW) or positive in _BOTH_KNOW_EXACTLY

def _passes(flag, same_family):
    if flag.startswith(_PREPROCESSOR):
        return True
    if flag.startswith(("-Wa,", "-stdlib=")):
        return same_family
    return not flag.startswith(_NEVER) and (same_family or _is_portable(flag))

def from_the_build(flags, same_family):
    """Those of `flags` that a GPU source can take. `same_family` is false where gcc's flags would go to clang."""

    # -g3 puts the macros in the preprocessor's output, which nvcc compiles again.
    kept = [flag for option in _options(flags) if _passes(option[0], same_family) for flag in option]
    return ["-g" if flag in ["-g3", "-ggdb3"] else flag for flag in kept]

def standard_of(flags):
    """C++17, or C++20 where the last -std of `flags` asks for that or a later one."""
    given = [flag for flag in flags if flag.startswith(("-std=", "--std="))]
    return "c++20" if given and given[-1].rpartition("++")[2].startswith("2") else "c++17"

def for_clang(flags):
    words = []
    for option in _options(flags):
        words += ["-Xarch_host"] + option if option[0].startswith(_HOST_ONLY) else option
    return words

def for_nvcc(flags):
    """The host compiler's flags, and nvcc's: a header that the host compiler forced in would be compiled twice."""
    options = _options(flags)
    forced = [option for option in options if option[0] == "-include"]
    return [flag for option in options if option not in forced for flag in option], [flag for option in forced for flag in option]
