#include "base/platform.h"

#include "base/path.h"

#include <elf.h>

#define LIBRARY_DIRECTORIES(multiarch)                                                                                 \
    LIST("/lib/" multiarch, "/usr/lib/" multiarch, "/lib64", "/usr/lib64", "/lib", "/usr/lib")

static const struct platform x86_64 = {
    .name = "linux-x86_64",
    .cpu = "x86_64",
    .multiarch = "x86_64-linux-gnu",
    .architecture = "amd64",
    .cuda_target = "x86_64-linux",
    .loader = "/lib64/ld-linux-x86-64.so.2",
    .elf_machine = EM_X86_64,
    .library_directories = LIBRARY_DIRECTORIES("x86_64-linux-gnu"),
};

static const struct platform aarch64 = {
    .name = "linux-aarch64",
    .cpu = "aarch64",
    .multiarch = "aarch64-linux-gnu",
    .architecture = "arm64",
    .cuda_target = "sbsa-linux",
    .loader = "/lib/ld-linux-aarch64.so.1",
    .elf_machine = EM_AARCH64,
    .library_directories = LIBRARY_DIRECTORIES("aarch64-linux-gnu"),
};

#if defined(__x86_64__)
const struct platform *const platforms[] = {&x86_64, &aarch64, NULL};
#elif defined(__aarch64__)
const struct platform *const platforms[] = {&aarch64, &x86_64, NULL};
#else
#error "gpuroot knows x86_64 and aarch64 only"
#endif

const struct platform *platform_named(const char *name)
{
    for (const struct platform *const *platform = platforms; *platform; platform++)
        if (same((*platform)->name, name))
            return *platform;
    return NULL;
}

const char *const glibc_libraries[] = {"libc.so.6",       "libm.so.6",   "libmvec.so.1",   "librt.so.1",
                                       "libutil.so.1",    "libanl.so.1", "libnsl.so.1",    "libBrokenLocale.so.1",
                                       "libpthread.so.0", "libdl.so.2",  "libresolv.so.2", NULL};

bool is_glibc_library(const struct platform *platform, const char *name)
{
    return g_strv_contains(glibc_libraries, name) || same(name, path_name(platform->loader));
}

bool is_compiler_library(const char *name)
{
    const char *version = strstr(name, ".so.");
    g_autofree char *stem = version ? g_strndup(name, (size_t)(version - name)) : NULL;
    return stem
        && g_strv_contains(LIST("libstdc++", "libgcc_s", "libatomic", "libgomp", "libquadmath", "libc++", "libc++abi",
                                "libunwind", "libcrypt"),
                           stem);
}

bool is_system_directory(const struct platform *platform, const char *real)
{
    const char *const *shared =
        LIST("", "/", "/bin", "/sbin", "/etc", "/include", "/lib", "/lib32", "/lib64", "/libexec", "/share",
             "/share/doc", "/share/man", "/src", "/opt", "/home", "/root", "/tmp", "/var");
    EACH_STRING (prefix, LIST("", "/usr", "/usr/local")) {
        if (!g_str_has_prefix(real, prefix))
            continue;
        const char *rest = real + strlen(prefix);
        if (g_strv_contains(shared, rest))
            return true;
        if (same(path_below(rest, "/include"), platform->multiarch)
            || same(path_below(rest, "/lib"), platform->multiarch))
            return true;
    }
    return path_below(real, "/proc") || path_below(real, "/sys") || same(real, "/dev");
}
