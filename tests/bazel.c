/* Real Bazel, offline, building from the archive. */
#include "support/support.h"

SUITE(bazel);

#define NO_ABSOLUTE_PATHS                                                                                              \
    "find -L bazel-bin/ -name '*.d' >depfiles; [ $(wc -l <depfiles) -ge 2 ]; not grep -E '(^| )/' $(cat depfiles)\n"
/* Everything but glibc comes from the archive. */
#define OWN_LIBRARIES(program)                                                                                         \
    "ldd " program " | grep '=>' | grep -v _solib_ | not grep -vE '^.lib(c|m|dl|rt|pthread)\\.so'\n"

/* Three libraries in a chain, with device code that calls across them. */
#define RELOCATABLE                                                                                                    \
    "mkdir -p rdc/api; printf '#ifdef __HIP__\\n#include <hip/hip_runtime.h>\\n#endif\\n__device__ int twice(int);' "  \
    ">rdc/api/twice.h\n"                                                                                               \
    "printf '#include <twice.h>\\n__device__ int twice(int x) { return FACTOR * x + OFFSET; }' >rdc/twice.cu\n"        \
    "printf '#include <twice.h>\\n__global__ void k(int *p) { *p = twice(FACTOR); }\\nextern \"C\" void go(int *p) { " \
    "k<<<1, 1>>>(p); }' >rdc/use.cu\n"                                                                                 \
    "printf '#include <math.h>\\n#include <stdatomic.h>\\nvoid go(int *);\\nint main(int c, char **v) { if (c > 1) "   \
    "go(&c); return 0; }' >rdc/main.c\n"                                                                               \
    "cat >rdc/BUILD <<END\n$(head -n 1 BUILD.bazel)\n"                                                                 \
    "gpu_library(name = 'twice', srcs = ['twice.cu'], hdrs = ['api/twice.h'], includes = ['api'], defines = "          \
    "['FACTOR=2'], copts = ['-DOFFSET=0'], archs = ['$ARCH'], rdc = True, device_link = False)\n"                      \
    "gpu_library(name = 'use', srcs = ['use.cu'], deps = [':twice'], archs = ['$ARCH'], rdc = True)\n"                 \
    "cc_binary(name = 'main', srcs = ['main.c'], deps = [':use'])\nEND\n"

Test(bazel, cuda_builds_with_the_host_hidden)
{
    need_cuda();
    need_bazel(7);
    ok("workspace w $(shared_tree nccl).stanza; cd w; ARCH=sm_86\n" RELOCATABLE
       "hidden offline-bazel 7 build //:app //:nccl_version //rdc:main\n" NO_ABSOLUTE_PATHS OWN_LIBRARIES(
           "bazel-bin/nccl_version") "bazel-bin/app; bazel-bin/nccl_version; bazel-bin/rdc/main; ldd bazel-bin/app | "
                                     "grep -c 'libcudart.*_solib'",
       "GPU", "NCCL 2");
    fails(1, "cd w; sed -i '1i #include <nccl.h>' scale.cu; offline-bazel 7 build //:scale", "nccl.h: No such file");
}

Test(bazel, hip_builds_with_the_host_hidden_under_another_name)
{
    need_rocm();
    need_bazel(7);
    ok("workspace w $(shared_tree rocm).stanza; to_workspace_file w amd; cd w; ARCH=gfx906\n" RELOCATABLE
       "hidden offline-bazel 7 build //:app //rdc:main\n" NO_ABSOLUTE_PATHS OWN_LIBRARIES(
           "bazel-bin/app") "hidden bazel-bin/app; bazel-bin/rdc/main; grep -q amdhsa--gfx906 bazel-bin/rdc/main",
       "GPU");
}

#define START_CACHE                                                                                                    \
    "port=$(python3 -c 'import socket; s = socket.socket(); s.bind((\"127.0.0.1\", 0)); print(s.getsockname()[1])'); " \
    "mkdir -m 777 cache cache/tmp\n"                                                                                   \
    "echo \"pid $PWD/nginx.pid; events {} http { access_log off; client_max_body_size 0; $(for t in client_body "      \
    "proxy fastcgi uwsgi scgi; do echo ${t}_temp_path $PWD/cache/tmp\\;; done)\n"                                      \
    "    server { listen 127.0.0.1:$port; root $PWD/cache; dav_methods PUT; create_full_put_path on; } }\" "           \
    ">nginx.conf\n"                                                                                                    \
    "nginx -e $PWD/nginx.log -c $PWD/nginx.conf; echo --remote_cache=http://127.0.0.1:$port >cache-flag\n"

Test(bazel, two_workspaces_share_every_action_and_nccl_moves_only_its_own)
{
    need_cuda();
    need_bazel(7);
    ok(START_CACHE
       "tree=$(shared_tree nccl); mkdir -p there/deeper; clone $tree/cuda there/cuda-13; clone $tree/nccl there/nccl\n"
       "stanza() { gpuroot build -q --no-smoke --cuda there/cuda-13 --nccl there/nccl --json -o $1 | jq -r .stanza; }\n"
       "workspace one $tree.stanza; workspace there/deeper/two <(stanza second.tar.zst)\n"
       "rewrite there/nccl/include/nccl.h '$a // another release'; stanza third.tar.zst >third.stanza");
#define BUILD                                                                                                          \
    "build() { offline-bazel 7 build -c dbg --incompatible_strict_action_env //:app //:nccl_version \"$@\" 2>&1 | "    \
    "tee log | grep -o '[0-9]* remote cache hit\\|[0-9]* linux-sandbox\\|[0-9]* processwrapper\\|ERROR.*' | sed "      \
    "'s/linux-sandbox\\|processwrapper/run/' | xargs; }\n"                                                             \
    "sums() { find -L bazel-bin/ -name '*.o' -o -name '*.a' -o -name app -type f | sort | xargs sha256sum; }\n"
    prints(BUILD "cd one; build $(cat ../cache-flag); sums >../sums; offline-bazel 7 shutdown", "6 run");
    prints(BUILD "cd there/deeper/two; build; sums | diff - $HERE/sums; [ $(wc -l <$HERE/sums) -ge 5 ]\n"
                 "offline-bazel 7 clean 2>/dev/null; build $(cat $HERE/cache-flag)",
           "6 run\n6 remote cache hit");
    /* Only the one source that includes nccl.h is compiled; its object is the same, so even its link is a hit. */
    prints(BUILD "cd there/deeper/two; cat $REPOSITORY/examples/bazel/MODULE.bazel $HERE/third.stanza >MODULE.bazel\n"
                 "offline-bazel 7 clean 2>/dev/null; build $(cat $HERE/cache-flag)",
           "5 remote cache hit 1 run");
    /* For a delta, the same holds. */
    ok("gpuroot delta second.tar.zst third.tar.zst -o d; [ $(stat -c %s d) -lt 2000000 ]");
}

/* A gcc toolchain that names the toolkit through its link, and declares that same spelling. */
#define SYMLINKED_INSTALL                                                                                              \
    "mkdir w; clone $(shared_tree cuda)/cuda cuda-13.0; ln -s cuda-13.0 cuda; cd w\n"                                  \
    "printf '#include <cuda_runtime.h>\\nint count() { int n = 0; cudaGetDeviceCount(&n); return n; }' >count.cc\n"    \
    "sed \"s|@INCLUDE@|$HERE/cuda/targets/x86_64-linux/include|\" $REPOSITORY/tests/fixtures/symlinked.bzl "           \
    ">symlinked.bzl\n"                                                                                                 \
    "mkdir -p ../cuda/targets/x86_64-linux; ln -s ../../include ../cuda/targets/x86_64-linux/include\n"                \
    "cat $REPOSITORY/examples/bazel/MODULE.bazel $(shared_tree cuda).stanza >MODULE.bazel; cat >BUILD.bazel <<END\n"   \
    "load(':symlinked.bzl', 'symlinked_toolchain')\nsymlinked_toolchain()\n"                                           \
    "cc_library(name = 'before', srcs = ['count.cc'])\ncc_library(name = 'after', srcs = ['count.cc'], deps = "        \
    "['@gpuroot//:cudart'])\n"                                                                                         \
    "cc_library(name = 'careless', srcs = ['op.cc'])\nEND\n"                                                           \
    "touch utils.h; echo '#include \"utils.h\"' >op.cc; to_workspace_file . gpuroot\n"

static void expect_failures_explained(int major, const char *wording)
{
    need_cuda();
    need_bazel(major);
    g_autofree char *before = g_strdup_printf(
        SYMLINKED_INSTALL "echo %d >major; not offline-bazel $(cat major) build //:before "
                          "--extra_toolchains=//:symlinked >log 2>&1; cat log | cut -c1-200 | sed -n 1,9p",
        major);
    ok(before, wording);
    fails(1, "cd w; gpuroot audit log", "symlink: a second spelling through the symlink ", "/cuda -> ", "/cuda-13.0");
    ok("cd w; offline-bazel $(cat major) build //:after");
    fails(
        1,
        "cd w; { offline-bazel $(cat major) build //:careless --spawn_strategy=local 2>&1 || true; } | gpuroot audit -",
        "project-header", "utils.h", "no sysroot fixes this", "deps of //:careless");
}

Test(bazel, the_symlinked_root_before_and_after_on_7)
{
    expect_failures_explained(7, "absolute path inclusion(s)");
}

Test(bazel, the_symlinked_root_before_and_after_on_6)
{
    expect_failures_explained(6, "undeclared inclusion(s)");
}

Test(bazel, the_archive_loads_on_9)
{
    need_cuda();
    need_bazel(9);
    ok("workspace w $(shared_tree cuda).stanza; cd w\n"
       "rm BUILD.bazel; touch BUILD\n"
       "sed -i /register_toolchains/d MODULE.bazel; offline-bazel 9 build @gpuroot//:cuda_files @gpuroot//:host_files "
       "@gpuroot//:nvcc; offline-bazel 9 query @gpuroot//:all\n"
       "offline-bazel 9 cquery --output=files @gpuroot//:cudart_headers | grep /cuda.h",
       "@gpuroot//:cudart\n", "cuda/include/cuda.h");
}

Test(bazel, without_the_host_the_workspaces_toolchain_serves)
{
    need_cuda();
    need_bazel(7);
    ok("workspace w <(pack -q --cuda $(shared_tree cuda)/cuda --json | jq -r .stanza); to_workspace_file w gpuroot; cd "
       "w\n"
       "sed 's|@INCLUDE@|/nowhere|' $REPOSITORY/tests/fixtures/symlinked.bzl >symlinked.bzl; sed -i '1i "
       "load(\":symlinked.bzl\", \"symlinked_toolchain\")' BUILD.bazel\n"
       "echo 'symlinked_toolchain()' >>BUILD.bazel; offline-bazel 7 build //:app --extra_toolchains=//:symlinked; "
       "bazel-bin/app",
       "GPU");
}

Test(bazel, the_trip_across_the_gap)
{
    need_cuda();
    need_bazel(7);
    ok("cp $(shared cuda) cuda.tar.zst; cp -r $REPOSITORY/examples/bazel example; cat >trip <<'END'\n"
       "[ \"$(tail -n +3 /proc/net/dev | cut -d: -f1 | xargs)\" = lo ]; [ $(id -u) != 0 ]\n"
       "openssl genpkey -algorithm ed25519 -out key.pem; openssl pkey -in key.pem -pubout -out key.pub\n"
       "gpuroot sign cuda.tar.zst --key key.pem; gpuroot verify cuda.tar.zst --key key.pub\n"
       "gpuroot export cuda.tar.zst --format distdir -o distdir --json | jq -r .stanza >from-distdir\n"
       "gpuroot export cuda.tar.zst --format registry -o registry | grep ^bazel_dep | cat - <(echo 'bazel_dep(name = "
       "\"rules_cc\")') >from-registry; rm -f cuda.tar.zst\n"
       "cp -r example w; cd w; trap 'offline-bazel 7 shutdown' EXIT\n"
       "cat ../example/MODULE.bazel ../from-distdir >MODULE.bazel; offline-bazel 7 build --repository_cache= "
       "--distdir=../distdir //:app; bazel-bin/app; rm -r ../distdir\n"
       "cat ../example/MODULE.bazel ../from-registry >MODULE.bazel; offline-bazel 7 build --repository_cache= "
       "--registry=file://$HERE/registry //:app; ldd bazel-bin/app\n"
       "END\n"
       "as_user bwrap --dev-bind / / --unshare-net bash -eo pipefail trip",
       "signature is good", "GPU", "_U_A_Agpuroot");
}
