/* Installs that cannot be had here, as small descriptions, and the result that each must give. */
#include "support/support.h"

SUITE(layouts);

#define FLAT                                                                                                           \
    "cuda/bin/nvcc cuda/bin/nvcc.profile cuda/include/cuda.h cuda/include/cuda_runtime.h cuda/lib/libcudart.so "       \
    "cuda/lib/libcudart.so.13"

Test(layouts, any_path_into_the_install_means_the_install)
{
    lay_out("cuda é/x\n link é/x/lib64 -> lib\n link tools/nvcc -> ../é/x/bin/nvcc");
    ok("id=$(id_of --cuda é/x); for path in é/x/ é/x/bin/nvcc é/x/lib64 é/x/include/cuda.h é/x/bin/.. tools/nvcc; do [ "
       "$(id_of --cuda $path) = $id ]; done\n"
       "mv é 'a b[1]*'; [ $(id_of --cuda 'a b[1]*/x//') = $id ]; [ $(id_of '--cuda=~/a b[1]*/x') = $id ]");
}

Test(layouts, discovery_says_what_it_chose_and_saw)
{
    lay_out("cuda one\n cuda two");
    ok("CUDA_HOME=$PWD/one/ PATH=$PWD/two/bin:$PATH pack --dry-run", "using cuda at ", "/one (from $CUDA_HOME)",
       "/two (nvcc is on PATH); --cuda selects it");
}

Test(layouts, nvidias_deb)
{
    lay_out("cuda c/targets/x86_64-linux\n program c/bin/nvcc\n link c/include -> targets/x86_64-linux/include\n link "
            "c/lib64 -> targets/x86_64-linux/lib\n"
            "file c/extras/CUPTI/include/cupti.h\n library c/extras/CUPTI/lib64/libcupti.so.13 libcupti.so.13\n file "
            "c/extras/demo_suite/x\n"
            "file c/nsight-compute/ncu\n program c/bin/ncu-ui\n file c/samples/a.cu\n file c/EULA.txt");
    ok("pack --cuda c -o a.tar.zst", "cuda 13.0");
    prints("listing a.tar.zst",
           "cuda/bin/nvcc cuda/bin/nvcc.profile cuda/include/cuda.h cuda/include/cuda_runtime.h cuda/include/cupti.h "
           "cuda/lib/libcudart.so "
           "cuda/lib/libcudart.so.13 cuda/lib/libcupti.so cuda/lib/libcupti.so.13 licenses/cuda/License.txt");
}

Test(layouts, cu12_wheels_have_no_compiler)
{
    lay_out(
        "file s/nvidia/cuda_runtime/include/cuda.h #define CUDA_VERSION 12040\n file "
        "s/nvidia/cuda_runtime/include/cuda_runtime.h\n"
        "library s/nvidia/cuda_runtime/lib/libcudart.so.12 libcudart.so.12\n library "
        "s/nvidia/cublas/lib/libcublas.so.12 libcublas.so.12\n"
        "file s/nvidia/cublas/lib/__init__.py\n nccl s/nvidia/nccl/include/nccl.h\n library "
        "s/nvidia/nccl/lib/libnccl.so.2 libnccl.so.2\n"
        "file s/nvidia_nccl_cu12-2.20.1.dist-info/License.txt\n file s/numpy/include/a.h\n program compiler/bin/nvcc");
    fails(2, "pack --cuda s/nvidia", "has no bin/nvcc", "second --cuda", "--without nvcc");
    prints("pack -q --cuda s --without nvcc -o a.tar.zst >/dev/null; listing a.tar.zst",
           "cuda/include/cuda.h cuda/include/cuda_runtime.h cuda/lib/libcublas.so cuda/lib/libcublas.so.12 "
           "cuda/lib/libcudart.so cuda/lib/libcudart.so.12 "
           "licenses/nccl/License.txt nccl/include/nccl.h nccl/lib/libnccl.so nccl/lib/libnccl.so.2");
    ok("pack --cuda s/nvidia --cuda compiler", "cuda 12.4  nccl 2.20.1");
}

Test(layouts, conda)
{
    lay_out("dir e/conda-meta\n cuda e/targets/x86_64-linux\n program e/bin/python\n file e/include/curses.h\n file "
            "e/lib/libcurl.so.4\n dir e/bin");
    ok("T=e/targets/x86_64-linux; mv $T/bin/nvcc e/bin; ln -s ../../../bin/nvcc $T/bin; ln -s "
       "../targets/x86_64-linux/lib/libcudart.so.13 e/lib");
    prints("pack -q --cuda e -o a.tar.zst >/dev/null; listing a.tar.zst", FLAT);
}

Test(layouts, debians_usr)
{
    lay_out("program usr/bin/nvcc exec /usr/lib/nvidia-cuda-toolkit/bin/nvcc\n program usr/bin/env\n link usr/bin/X11 "
            "-> .\n"
            "program usr/lib/nvidia-cuda-toolkit/bin/nvcc # the real one\n program "
            "usr/lib/nvidia-cuda-toolkit/bin/g++\n program usr/lib/nvidia-cuda-toolkit/bin/cicc\n"
            "file usr/lib/nvidia-cuda-toolkit/bin/nvcc.profile NVVMIR_LIBRARY_DIR = "
            "/usr/lib/nvidia-cuda-toolkit/libdevice\n"
            "file usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc\n dir usr/lib/cuda/include\n dir "
            "usr/lib/cuda/lib64\n dir usr/lib/cuda/bin\n"
            "file usr/include/cuda.h #define CUDA_VERSION 11080\n file usr/include/cuda_runtime.h\n file "
            "usr/include/stdio.h\n file usr/include/curses.h\n"
            "library usr/lib/x86_64-linux-gnu/libcudart.so.11.0 libcudart.so.11.0\n file "
            "usr/lib/x86_64-linux-gnu/libcups.so.2\n file usr/lib/x86_64-linux-gnu/libcuda.so.1");
    ok("pack --cuda usr -o a.tar.zst --dir t; cat t/cuda/bin/nvcc; not grep /usr t/cuda/bin/nvcc.profile; [ $(id_of "
       "--cuda usr/lib/cuda) = $(id_of --cuda usr) ]",
       "cuda 11.8", "the real one", "names absolute paths");
    prints("listing a.tar.zst cuda/",
           "bin/nvcc bin/nvcc.profile include/cuda.h include/cuda_runtime.h lib/libcudart.so lib/libcudart.so.11.0 "
           "nvvm/bin/cicc nvvm/libdevice/libdevice.10.bc");
}

Test(layouts, nccls_licence_is_found_wherever_it_moved)
{
    lay_out("nccl p/n/include/nccl.h\n library p/n/lib64/libnccl.so.2 libnccl.so.2");
    ok("pack --nccl p/n -o none.tar.zst", "warning: found no licence for nccl");
    prints("for place in NCCL-SLA.txt LICENSE.txt doc/NCCL-SLA.txt ../doc/NCCL-SLA.txt share/doc/libnccl2/copyright "
           "../nvidia_nccl_cu13-2.20.1.dist-info/licenses/License.txt; do\n"
           "    echo \"file p/n/$place the terms\" | lay_out; id_of --nccl p/n; rm p/n/$place; done | uniq -c | awk '{ "
           "print $1 }'\n"
           "rm .ids/*.json; tar -xOf .ids/* licenses/nccl/License.txt",
           "6\nthe terms");
}

Test(layouts, nccl_and_cudnn_debs)
{
    lay_out("cuda c\n file usr/include/stdio.h\n nccl usr/include/nccl.h\n library "
            "usr/lib/x86_64-linux-gnu/libnccl.so.2.20.1 libnccl.so.2\n file usr/doc/NCCL-SLA.txt\n"
            "file usr/include/x86_64-linux-gnu/cudnn_v9.h nine\n link etc/alternatives/libcudnn -> "
            "../../usr/include/x86_64-linux-gnu/cudnn_v9.h\n"
            "link usr/include/cudnn.h -> ../../etc/alternatives/libcudnn\n library "
            "usr/lib/x86_64-linux-gnu/libcudnn.so.9 libcudnn.so.9");
    prints("pack -q --cuda c --nccl usr --cudnn usr/lib/x86_64-linux-gnu -o a.tar.zst --dir t >/dev/null; listing "
           "a.tar.zst; cat t/cudnn/include/cudnn.h",
           FLAT " cudnn/include/cudnn.h cudnn/include/cudnn_v9.h cudnn/lib/libcudnn.so cudnn/lib/libcudnn.so.9 "
                "licenses/nccl/License.txt "
                "nccl/include/nccl.h nccl/lib/libnccl.so nccl/lib/libnccl.so.2 nccl/lib/libnccl.so.2.20.1\nnine");
    ok("pack --cuda c --cudnn usr --dry-run --why cudnn/include/cudnn.h",
       "source: ", "usr/include/cudnn.h\n  really: ", "cudnn_v9.h\n  rule:   recipe cudnn: take include");
}

Test(layouts, the_hpc_sdk_merges_by_version)
{
    lay_out("cuda sdk/cuda/13.0\n cuda sdk/cuda/12.4\n file sdk/math_libs/13.0/include/cublas.h right\n file "
            "sdk/math_libs/12.4/include/cublas.h wrong\n"
            "nccl sdk/comm_libs/nccl/include/nccl.h\n library sdk/comm_libs/nccl/lib/libnccl.so.2 libnccl.so.2");
    ok("pack --cuda sdk --dir t; cat t/cuda/include/cublas.h; [ $(id_of --cuda sdk) = $(id_of --cuda sdk/cuda/13.0) ]",
       "nccl 2.20.1", "right");
}

Test(layouts, nix_links_are_followed_and_its_store_is_reported)
{
    lay_out("cuda store/a-cuda\n file store/a-cuda/bin/nvcc.profile INCLUDES += \"-I/nix/store/b-cudart/include\"\n"
            "file store/a-cuda/lib/pkgconfig/cudart.pc cudaroot=/nix/store/b-cudart");
    ok("echo 'int main(){}' | gcc -xc - -Wl,--dynamic-linker=/nix/store/c-glibc/lib/ld.so -o store/a-cuda/bin/ptxas; "
       "farm store/a-cuda merged\n"
       "pack --cuda merged --dir t; not grep nix t/cuda/bin/nvcc.profile; [ $(id_of --cuda merged) = $(id_of --cuda "
       "store/a-cuda) ]",
       "nvcc.profile: it names absolute paths", "cudart.pc names /nix/store/b-cudart",
       "needs /nix/store/c-glibc/lib/ld.so, which is not packed");
}

Test(layouts, split_installs_merge_or_conflict)
{
    lay_out("cuda whole\n file whole/include/cublas.h\n cuda a\n file b/include/cublas.h\n file "
            "b/include/cuda_runtime.h\n file c/include/cuda_runtime.h other");
    ok("[ $(id_of --cuda whole) = $(id_of --cuda a --cuda b) ]; [ $(id_of --cuda whole) = $(id_of --cuda b --cuda a) "
       "]");
    fails(2, "pack --cuda a --cuda c", "two different files for cuda/include/cuda_runtime.h",
          "a/include/cuda_runtime.h and ", "c/include/cuda_runtime.h");
    fails(2, "echo 'file d/include/cuda.h/inner' | lay_out; pack --cuda a --cuda d", "both a file");
}

Test(layouts, a_given_nccl_replaces_the_toolkits)
{
    lay_out("cuda c\n nccl c/include/nccl.h 18\n library c/lib/libnccl.so.2 libnccl.so.2\n file c/include/nccl_old.h\n"
            "nccl n/include/nccl.h 21\n library n/lib/libnccl.so.2 libnccl.so.2");
    ok("pack --cuda c --nccl n -o a.tar.zst; listing a.tar.zst | not grep nccl_old", "nccl 2.21.1",
       "/n replaces the one in ");
    fails(1, "pack -q --cuda c -o b.tar.zst; gpuroot diff b.tar.zst a.tar.zst",
          "nccl 2.18.1 -> 2.21.1: 1 changed, 0 added, 1 removed", "removed nccl/include/nccl_old.h");
    ok("gpuroot diff a.tar.zst a.tar.zst", "the same");
}

Test(layouts, mismatches_are_refused_with_both_sides)
{
    lay_out("cuda c\n nccl n/include/nccl.h\n library n/lib/libnccl.so.2 libnccl.so.2 libcudart.so.12\n"
            "nccl m/include/nccl.h\n library m/lib/libnccl.so.2.21.5 libnccl.so.2\n nccl l/include/nccl.h\n library "
            "l/lib/libnccl.so.2 libnccl.so.2 libabsent.so.1");
    fails(2, "pack --cuda c --nccl n", "nccl needs libcudart.so.12, but cuda 13.0 has libcudart.so.13",
          "--without nccl");
    fails(2, "pack --cuda c --nccl m", "nccl.h is version 2.20.1, but its library", "is version 2.21.5");
    fails(2, "pack --cuda c --nccl l", "libnccl.so", "needs libabsent.so.1");
}

Test(layouts, valid_oddities_pass)
{
    lay_out(
        "program c/bin/nvcc\n file c/include/cuda.h #define CUDA_VERSION 11010\n file c/include/cuda_runtime.h\n"
        "library c/lib64/libcudart.so.11.1.74 libcudart.so.11.0\n link c/lib64/libcudart.so -> libcudart.so.11.1.74\n"
        "library c/lib64/libcufile_rdma.so.1 libcufile_rdma.so.1 libabsent.so.1 libcuda.so.1\n library "
        "c/lib64/stubs/libcuda.so libcuda.so.1");
    ok("pack --cuda c -o a.tar.zst; listing a.tar.zst cuda/lib/", "cuda 11.1", "it needs libabsent.so.1",
       "libcudart.so.11.0 ", "stubs/libcuda.so\n");
}

Test(layouts, drivers_and_the_host_stay_out)
{
    lay_out("cuda c\n library c/lib/stubs/libcuda.so libcuda.so.1\n link c/lib/libcuda.so.1 -> stubs/libcuda.so\n file "
            "c/lib/libnvidia-ml.so.1\n"
            "link c/bin/gcc -> /usr/bin/gcc\n link c/bin/python -> /usr/bin/env\n link c/include/host -> "
            "/usr/include\n link c/include/up -> ..\n link c/nvvm -> /usr/lib");
    ok("pack --cuda c -o a.tar.zst", "this stub would be loaded", "this driver library would be loaded",
       "link to the host's /usr/bin/env", "include/host -> /usr/include: the link leads to a directory of the host",
       "a directory above itself", "nvvm is a link to the host's /usr/lib: taking nothing");
    prints("listing a.tar.zst", FLAT " cuda/lib/stubs/libcuda.so");
}

Test(layouts, selection_keeps_what_is_needed)
{
    lay_out("cuda c\n library c/lib/libcublas.so.13 libcublas.so.13\n library c/lib/libcufft.so.12 libcufft.so.12 "
            "libnvJitLink.so.13\n"
            "library c/lib/libnvJitLink.so.13 libnvJitLink.so.13\n file c/include/cudnn.h\n library "
            "c/lib/libcudnn.so.9 libcudnn.so.9");
    prints(
        "libraries() { pack -q --cuda c -o a.tar.zst \"$@\" >/dev/null; gpuroot inspect --json a.tar.zst | jq -r "
        "'[.components[].libraries // []] | add | join(\" \")'; }\n"
        "libraries --only NVCC; libraries --only 'cufft, '; libraries --only cudnn; libraries --without cudnn,cublas",
        "cudart nvcc\ncudart cufft nvjitlink\ncublas cudart cudnn\ncudart cufft nvcc nvjitlink");
    fails(2, "pack --cuda c --without cublas", "cannot leave out cublas: cudnn needs it");
    fails(2, "pack --cuda c --without nvjitlink", "libcufft.so loads libnvJitLink.so.13");
    fails(2, "pack --cuda c --only cublass", "choose from cuda, nvcc, cublas");
}

Test(layouts, programs_keep_their_home)
{
    lay_out("program p/llvm/bin/clang echo \"${0##*/} in $(cd \"${0%/*}\" && pwd -P)\"\n link p/llvm/bin/clang++ -> "
            "clang\n link p/bin/c++ -> ../llvm/bin/clang++\n"
            "link p/alias -> llvm\n file p/llvm/lib/data\n link p/bin/data -> ../llvm/lib/data");
    prints("mv p/llvm \"p/l'v m\"; ln -s \"l'v m\" p/llvm; pack -q --add p=p --dir t >/dev/null; (t/p/bin/c++; "
           "t/p/alias/bin/clang) | sed \"s|$PWD/||\"\n"
           "[ t/p/bin/data -ef t/p/llvm/lib/data ]; cd t/p/l\\'*/bin; [ clang -ef clang++ ]",
           "clang++ in t/p/l'v m/bin\nclang in t/p/l'v m/bin");
}

Test(layouts, the_roots_own_name_changes_nothing)
{
    lay_out("program r/bin/tool\n link r/arch/bin -> ../bin\n link other -> r\n cuda opt/kit\n link opt/cu12 -> kit\n"
            "nccl opt/nccl/include/nccl.h\n library opt/nccl/lib/libnccl.so.2 libnccl.so.2\n file "
            "targets/extra/include/cublas.h\n file include/unrelated.h");
    ok("farm r farm; id=$(id_of --add p=r); for root in other farm; do pack --add p=$root --expect $id --dir "
       "$root.tree; cmp {r,$root.tree/p}/bin/tool; done\n"
       "[ $(id_of --cuda opt/kit) = $(id_of --cuda opt/cu12) ]");
    prints("pack -q --cuda opt/kit --cuda targets/extra -o a.tar.zst >/dev/null; listing a.tar.zst cuda/include/",
           "cublas.h cuda.h cuda_runtime.h");
}

Test(layouts, what_a_tree_cannot_carry_is_named)
{
    ok("mkdir -p p/include; cd p; mkfifo fifo; touch $'bad\\xff' 'a:b' $'new\\nline\\e[31m' 'quo\"te' include/BUILD; "
       "ln -s loop loop; cd ..\n"
       "pack --add p=p -o a.tar.zst --dir t 2>&1 | tee log; not grep $'\\e' log; gpuroot verify a.tar.zst; grep quo "
       "t/BUILD.bazel",
       "fifo: it is a socket, FIFO or device", "not UTF-8", "p/a:b, p/new\\x0aline\\x1b[31m", "the link loops",
       "BUILD: it would hide", "\"p/quo\\\"te\"");
}

Test(layouts, a_url_cannot_break_out_of_the_stanza)
{
    lay_out("file p/a");
    ok("pack --add p=p -o 'a \"b\\.tar.zst'; pack --add p=p -o c.tar.zst --url $'https://x/\"\\n/'",
       "/a%20%22b%5C.tar.zst\"],", "[\"https://x/%22%0A/c.tar.zst\"],");
}

Test(layouts, limits_are_refused_quickly)
{
    fails(2, "mkdir -p deep/$(printf 'd/%.0s' $(seq 70)); pack --add p=deep", "deeper than the limit of 64");
    fails(2, "n=$(printf 'n%.0s' $(seq 250)); mkdir -p long/$n/$n/$n/$n; touch long/$n/$n/$n/$n/$n; pack --add p=long",
          "longer than the limit of 1024");
    fails(2, "mkdir huge; truncate -s 2T huge/file; pack --add p=huge", "limit of 1 TiB");
    fails(2,
          "for i in $(seq 20); do mkdir -p wide/$i; ln -s ../$((i + 1)) wide/$i/a; ln -s ../$((i + 1)) wide/$i/b; "
          "done; mkdir wide/21; pack --add p=wide",
          "limit of 500000 files");
    fails(2, "pack --add p=/usr", "holds other software");
}

Test(layouts, bad_input_leaves_nothing)
{
    lay_out("cuda c\n dir empty\n dir out\n file plain");
    fails(2, "pack --cuda absent", "absent: No such file");
    fails(2, "pack --cuda empty --json | jq -r '.error | .message, .path, .hint'", "there is no cuda in ",
          "/empty\nname the directory");
    fails(2, "pack --cuda c -o plain/below", "plain/below: Not a directory");
    fails(2, "pack --cuda c --dir c", "not an empty directory");
    fails(2, "cd c/bin; pack --cuda ..", "c/bin, which is being packed");
    fails(2, "GPUROOT_STORE=c/lib/store pack --cuda c", "c/lib, which is being packed");
    fails(2, "mkdir a.tar.zst.report.json; trap 'rmdir a.*' EXIT; pack --cuda c -o a.tar.zst",
          "other than a regular file");
    fails(1, "pack --cuda c -o new/dir --expect 0123456789ab", "not the expected 0123456789ab");
    fails(2, "as_user gpuroot build --cuda c --no-smoke -o /usr", "cannot write in /usr: Permission denied");
    fails(2, "chmod 0 c/include/cuda_runtime.h; as_user gpuroot build --cuda c --no-smoke",
          "cuda_runtime.h: Permission denied");
    fails(2, "ln -sf gone c/include/cuda_runtime.h; pack --cuda c", "has no include/cuda_runtime.h",
          "-> gone: the link is dangling");
    prints("leftovers; ls | xargs", "c empty out plain");
}

Test(layouts, hard_links_to_the_install)
{
    lay_out("cuda c");
    ok("chmod 600 c/include/cuda.h; pack --cuda c --dir t --link hard; gpuroot verify t; [ c/bin/nvcc -ef "
       "t/cuda/bin/nvcc ]; stat -c %a {c,t/cuda}/include/cuda.h",
       "6 files linked and 1 copied", "shares its bytes", "600\n644");
}
