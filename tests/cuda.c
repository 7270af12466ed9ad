/* The main job, on the real toolkit. */
#include "support/support.h"

SUITE(cuda);

Test(cuda, the_whole_install_packs_and_passes_as_an_ordinary_user)
{
    need_cuda();
    ok("as_user gpuroot build --cuda $CUDA --json >result; jq -r '.smoke.summary, .components[].name' result",
       "compiled, linked and loaded for sm_80, sm_90 (bubblewrap)", "cuda\nnccl\ncudnn\nhost");
    prints("jq -r '[.smoke.checks[] | select(.status == \"passed\").name] - [\"kernel\", \"nccl-all-reduce\"] | "
           "join(\" \")' result",
           "libraries compile depfile link device-code load nccl-version cudnn-version");
    ok("archive=$(jq -r .archive result); [[ $archive == $PWD/cuda-*-$(jq -r '.id[:12]' result).tar.zst ]]\n"
       "jq -r '\"\\(.sha256)  \\(.archive)\"' result | sha256sum -c &\n"
       "for tar in tar bsdtar; do [ \"$($tar -tvf $archive | cut -c1 | sort -u | xargs)\" = '- d h' ]; done\n"
       "[ \"$(bsdtar -qxOf $archive manifest.json | sha256sum)\" = \"$(jq -r .id result)  -\" ]; wait $!\n"
       "jq -e '.smoke.passed and (.files[] | select(.path == \"nccl/include/nccl.h\").source | endswith(\"nccl.h\"))' "
       "$archive.report.json");
    prints("leftovers; ls .user-store", "cache");
    ok("bsdtar -qxOf *.tar.zst manifest.json >manifest; /usr/bin/python3 -m jsonschema -i manifest "
       "$REPOSITORY/manifests/manifest.schema.json\n"
       "jq -e 'all(.components[] | select(.name | test(\"cuda|nccl|cudnn\")); .licenses != [])' manifest\n"
       "gpuroot inspect *.tar.zst",
       "lacks for XLA: ");
}

Test(cuda, the_bytes_depend_on_nothing_but_the_files)
{
    need_cuda();
    ok("cp -rL $(shared_tree cuda)/cuda flat; rm -r flat/lib64; cp -r $CUDA/dist-info flat 2>/dev/null || cp "
       "$CUDA/EULA.txt flat\n"
       "find flat -exec touch -d 2011-01-01 {} +; [ $(id -u) != 0 ] || chown -R 1234:99 flat\n"
       "again() { rm -rf .store; gpuroot build -q --no-smoke --only nvcc,cudart -o again.tar.zst \"$@\" >/dev/null; "
       "cmp again.tar.zst $(shared cuda); }\n"
       "again --cuda $(realpath $CUDA)/ -j1\n"
       "(umask 077; export LC_ALL=C.UTF-8 TZ=Asia/Tokyo CPATH=$PWD LIBRARY_PATH=$PWD; again --cuda flat -j8)");
}

Test(cuda, run_builds_a_kernel_and_hides_the_host)
{
    need_cuda();
    ok("cp $REPOSITORY/examples/cmake/count.cu .; gpuroot run $(shared cuda) -- nvcc -arch=sm_80 count.cu -o count; "
       "gpuroot run $(shared cuda) ./count",
       "GPU");
    prints("gpuroot run $(shared cuda) -- sh -c 'pwd; echo /*; for f in /etc/passwd /usr/include/zstd.h /usr/bin/env "
           "$0; do ! test -e $f || echo $f; done' $CUDA",
           "/work\n/BUILD.bazel /MODULE.bazel /WORKSPACE /bin /cuda /defs.bzl /dev /gpuroot /lib /lib64 /licenses "
           "/manifest.json /proc /tmp /usr /work");
    prints("mkdir -p $HERE/in $HERE/out; echo given >in/a; export KEPT=1 LOST=2 CUDA_VISIBLE_DEVICES=3\n"
           "gpuroot run $(shared cuda) --bind in --bind out:rw --env KEPT --env \"NEW=a b\" -- sh -c "
           "'read -r a <$0/in/a; echo $a >$0/out/b; (: >$0/in/c) 2>&- || echo $KEPT-$LOST-$NEW-$CUDA_VISIBLE_DEVICES' "
           "$HERE; cat out/b",
           "1--a b-3\ngiven");
    ok("as_user true; gpuroot run $(shared cuda) --sandbox bwrap -- sh -c 'echo in the directory of another user "
       ">note'; cat note",
       "another user");
    fails(125, "gpuroot run $(shared cuda) --bind /usr/share -- sh -c :", "cannot lie inside one of the tree's");
    fails(7, "gpuroot run $(shared cuda) -- sh -c 'exit 7'");
    fails(127, "gpuroot run $(shared cuda) -- perl", "not found");
    fails(126, "gpuroot run $(shared cuda) -- /manifest.json");
    fails(125, "gpuroot run $(shared cuda) --bind absent -- sh", "absent");
    fails(125, "gpuroot run absent.tar.zst -- sh", "absent.tar.zst");
}

Test(cuda, every_standard_header_and_a_static_library)
{
    need_cuda();
    ok("keep() { for h in \"${@:2}\"; do echo \"#if __has_include(<$h>)\"$'\\n'\"want <$h>\"$'\\n#endif'; done | $1 -E "
       "-P - | sed -n 's/^want/#include/p'; }\n"
       "keep 'gcc -xc' "
       "{aio,arpa/"
       "inet,assert,complex,cpio,ctype,dirent,dlfcn,errno,fcntl,fenv,float,fmtmsg,fnmatch,ftw,glob,grp,iconv,inttypes,"
       "iso646}.h "
       "{langinfo,libgen,limits,locale,math,monetary,mqueue,ndbm,net/if,netdb,netinet/in,netinet/"
       "tcp,nl_types,poll,pthread,pwd,regex,sched,search}.h "
       "{semaphore,setjmp,signal,spawn,std{align,arg,atomic,bool,def,int,io,lib,noreturn},string,strings,stropts,"
       "syslog,tar,termios,tgmath,threads,time}.h "
       "sys/{ipc,mman,msg,resource,select,sem,shm,socket,stat,statvfs,time,times,types,uio,un,utsname,wait}.h "
       "{uchar,ulimit,unistd,utime,utmpx,wchar,wctype,wordexp}.h >all.c\n"
       "keep 'g++ -xc++' algorithm any array atomic bitset charconv chrono codecvt complex condition_variable deque "
       "exception execution filesystem forward_list "
       "fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map "
       "memory memory_resource mutex new numeric "
       "optional ostream queue random ratio regex scoped_allocator set shared_mutex sstream stack stdexcept streambuf "
       "string string_view strstream system_error "
       "thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector "
       "c{assert,complex,ctype,errno,fenv,float,inttypes,iso646,limits,locale,math,setjmp,signal,std{align,arg,bool,"
       "def,int,io,lib},string,tgmath,time,uchar,wchar,wctype} >all.cc\n"
       "[ $(wc -l <all.c) -ge 80 ] && [ $(wc -l <all.cc) -ge 85 ]\n"
       "echo 'int seven(void) { return (int)sqrt(49.0); }' >>all.c; echo 'extern \"C\" int seven(); int main() { "
       "std::cout << seven(); }' >>all.cc\n"
       "gpuroot run $(shared_tree cuda) -- sh -ec 'gcc -std=gnu17 -c all.c; ar rc liball.a all.o; ranlib liball.a; nm "
       "liball.a\n"
       "    g++ -w -std=c++17 all.cc liball.a -o all; strip all; ./all\n"
       "    echo \"int main() {}\" | /usr/bin/gcc -static -flto -xc - -o static; ./static'",
       "T seven", "7");
}

Test(cuda, the_smoke_test_can_fail)
{
    need_cuda();
    ok("clone $(shared_tree cuda)/cuda broken; mkdir out");
    fails(1, "mv broken/nvvm/bin/cicc .; gpuroot build --cuda broken --arch sm_80 -o out", "has no nvvm/bin/cicc",
          "compile check", "cicc: not found");
    fails(1,
          "mv cicc broken/nvvm/bin; rewrite $(find broken/include -name device_radix_sort.cuh) '1i #include "
          "<absent/header.h>'\n"
          "gpuroot build --cuda broken --arch sm_80 -o out --dir tree --json",
          "device_radix_sort.cuh", "absent/header.h: No such file", "\"status\": \"failed\"");
    prints("ls -A out; leftovers; ls", "broken\nout");
}

Test(cuda, a_header_from_outside_fails_even_unconfined)
{
    need_cuda();
    fails(1,
          "clone $(shared_tree cuda)/cuda leaky; rm -r leaky/include/{,cccl/}cub 2>&- || true; touch outside.h\n"
          "rewrite leaky/include/cuda_runtime.h \"1i #include \\\"$PWD/outside.h\\\"\"\n"
          "gpuroot build --cuda leaky --arch sm_80 --sandbox none",
          "outside.h, which is not in the manifest");
}

/* The toolkit less CUB, which makes each smoke test take a third of the time. */
#define QUICK "clone $(shared_tree cuda)/cuda quick; rm -r quick/include/{,cccl/}cub 2>&- || true\n"

Test(cuda, the_driver_is_passed_in_and_judged)
{
    need_cuda();
    ok(QUICK "gpuroot build -q --cuda quick --no-smoke -o quick.tar.zst; mkdir old new\n"
             "gcc -shared -fPIC -DVERSION=11040 $REPOSITORY/tests/fixtures/driver.c -o old/libcuda.so.470.1; ln -s "
             "libcuda.so.470.1 old/libcuda.so.1\n"
             "gcc -shared -fPIC -DVERSION=99000 $REPOSITORY/tests/fixtures/driver.c -o new/libcuda.so.1; library "
             "new/libnvidia-ml.so.1 libnvidia-ml.so.1; library new/libother.so.1 x");
    prints("LD_LIBRARY_PATH=$PWD/new gpuroot run quick.tar.zst --env LD_LIBRARY_PATH=/work -- sh -c 'cd "
           "${LD_LIBRARY_PATH##*:}; echo libcuda.so.1* "
           "libnvidia-ml.so.1* libother*'",
           "libcuda.so.1 libnvidia-ml.so.1 libother*");
    fails(1, "LD_LIBRARY_PATH=$PWD/old gpuroot smoke quick.tar.zst --arch sm_80 --require-gpu",
          "driver is too old: it supports CUDA 11.4", "a plain kernel (CUB is absent)");
    /* The stand-in's GPU is compiled for unasked, and then cannot really run anything. */
    fails(1, "LD_LIBRARY_PATH=$PWD/new gpuroot smoke quick.tar.zst", "for sm_80, sm_90, sm_86", "failed  kernel",
          "kernel NOT run");
}

Test(cuda, without_the_host_its_compiler_is_borrowed)
{
    need_cuda();
    ok(QUICK "gpuroot build --cuda quick --no-host --arch sm_80 -o open.tar.zst", "not closed",
       "host's compiler borrowed");
    prints("tar -tf open.tar.zst | grep -cE '^(usr/(bin|include)|lib|bin)/' || true", "0");
    ok("echo '#include <zstd.h>' >a.c; not gpuroot run open.tar.zst -- gcc -c a.c", "zstd.h: No such file");
}

Test(cuda, a_library_that_reports_another_version_fails)
{
    need_cuda();
    fails(1,
          QUICK "mkdir -p cudnn/{include,lib}; printf '#include <stddef.h>\\n#define CUDNN_MAJOR 9\\n#define "
                "CUDNN_MINOR 1\\n#define CUDNN_PATCHLEVEL 0\\n"
                "#define CUDNN_VERSION 90100\\nextern \"C\" size_t cudnnGetVersion();' >cudnn/include/cudnn.h\n"
                "echo 'long cudnnGetVersion(void) { return 90500; }' | gcc -shared -xc - -Wl,-soname,libcudnn.so.9 -o "
                "cudnn/lib/libcudnn.so.9\n"
                "gpuroot build --cuda quick --cudnn cudnn --arch sm_80",
          "the header is version 90100, and the library reports 90500");
    fails(2,
          "clone $(shared_tree nccl)/nccl nccl; rewrite nccl/include/nccl.h 's/define NCCL_MINOR .*/define NCCL_MINOR "
          "7/'; pack --cuda quick --nccl nccl",
          "nccl.h is version 2.7.", "libnccl.so");
}

Test(cuda, landlock_serves_where_namespaces_are_off)
{
    need_cuda();
    need("a kernel with Landlock", "gpuroot run $(shared_tree cuda) --sandbox landlock -- sh -c :");
    ok("printf '#!/bin/sh\\nexec bwrap --dev-bind / / --unshare-user --disable-userns \"$@\"' >no-namespaces; chmod +x "
       "no-namespaces\n"
       "as_user ./no-namespaces gpuroot smoke $(shared_tree cuda) --arch sm_80 --json | jq -r '.sandbox, .summary'",
       "landlock\ncompiled, linked and loaded for sm_80 (Landlock, the weaker");
    fails(1,
          "echo '#include \"/usr/include/zstd.h\"' >a.c; as_user ./no-namespaces gpuroot run $(shared_tree cuda) -- "
          "gcc -c a.c",
          "zstd.h: Permission denied");
    ok("gpuroot run $(shared_tree cuda) --sandbox none -- gcc -c a.c", "NO sandbox");
    fails(125,
          "ASAN_OPTIONS=detect_leaks=0 as_user ./no-namespaces strace -o /dev/null -e "
          "inject=landlock_create_ruleset:error=ENOSYS gpuroot run $(shared_tree cuda) -- sh -c :",
          "no sandbox works here", "no Landlock", "--sandbox none");
}

Test(cuda, deb_wheels_and_farm_are_one_tree)
{
    need_cuda();
    ok("tree=$(shared_tree nccl); T=targets/$(uname -m)-linux; mkdir -p deb/$T deb/extras/CUPTI/{include,lib64} "
       "deb/{samples,nsight-systems} wheels/nvidia/cu13\n"
       "for d in bin nvvm; do clone $tree/cuda/$d deb/$d; done; for d in include lib; do clone $tree/cuda/$d "
       "deb/$T/$d; done\n"
       "cp -al $tree/nccl/* deb/$T 2>&- || cp -a $tree/nccl/* deb/$T; ln -s $T/include deb/include; ln -s $T/lib "
       "deb/lib64\n"
       "cp $CUDA/include/cupti.h deb/extras/CUPTI/include; echo x >deb/samples/a.cu; echo x >deb/bin/nsight-sys\n"
       "for d in bin nvvm include lib; do clone $tree/cuda/$d wheels/nvidia/cu13/$d; done; clone $tree/nccl "
       "wheels/nvidia/nccl\n"
       "cp $CUDA/include/cupti.h wheels/nvidia/cu13/include; rm wheels/nvidia/*/lib/lib*.so; touch "
       "wheels/nvidia/cu13/{,lib/}__init__.py\n"
       "farm deb farm\n"
       "id=$(gpuroot build -q --cuda deb --arch sm_80 --json | jq -r .id)\n"
       "for root in wheels/nvidia/cu13 wheels farm; do gpuroot build -q --cuda $root --dry-run --expect $id; done; "
       "listing *.tar.zst",
       " cuda/include/cupti.h ", " nccl/lib/libnccl.so ");
}

Test(cuda, a_conda_environment)
{
    need("conda-forge's CUDA 12, which `make setup` installs with micromamba", "test -x $TOOLS/cuda12/bin/nvcc");
    ok("gpuroot build --cuda $TOOLS/cuda12 --arch sm_80 -o conda.tar.zst -v", "cuda 12.6  nccl 2.",
       "passed  nccl-version");
    prints(
        "listing conda.tar.zst cuda/bin/",
        "__nvcc_device_query bin2c crt/link.stub crt/prelink.stub cudafe++ fatbinary nvcc nvcc.profile nvlink ptxas");
    prints(
        "tar -tf conda.tar.zst | grep -E '^(cuda|nccl)/' | grep -E 'conda|zstd|libz|stdc[+]|asan|bfd|targets/' || true",
        "");
}

Test(cuda, the_host_compiler_may_be_condas_or_clang)
{
    need_cuda();
    need("conda-forge's gcc, which `make setup` installs with micromamba", "test -x $TOOLS/cuda12/bin/*-g++");
    ok(QUICK "gpuroot build --cuda quick --host-cxx $TOOLS/cuda12/bin/*-g++ --arch sm_80 -o gcc.tar.zst; tar -xOf "
             "gcc.tar.zst manifest.json | not grep $TOOLS",
       "host gcc 13", "need 2.34 or later");
    ok("gpuroot build --cuda quick --host-cxx clang++ --arch sm_80", "host clang", "compiled, linked and loaded");
}

Test(cuda, cmake_and_env_build_from_a_moved_tree)
{
    need_cuda();
    ok("gpuroot unpack $(shared cuda) -o first; mv first 'moved tree'\n"
       "hidden cmake -S $REPOSITORY/examples/cmake -B b --toolchain \"$PWD/moved tree/gpuroot/toolchain.cmake\"; "
       "hidden cmake --build b; b/count; ldd b/count",
       "GPU", "moved tree/cuda/lib");
    ok("mv 'moved tree' \"it's \\$here\"; cp $REPOSITORY/examples/bazel/main.cc $REPOSITORY/examples/bazel/scale.h .\n"
       "hidden sh -ec \"$(gpuroot env it*here)\"'\n\"$CXX\" -c main.cc -MD; test -f \"$CUDA_HOME/include/cuda.h\"'; "
       "grep -c here/usr/include main.d; not grep -E '(^| )/usr/' main.d");
}

Test(cuda, on_a_gpu)
{
    need_cuda();
    if (shell("test -e /dev/nvidiactl") != 0)
        cr_skip_test("needs an NVIDIA GPU");
    ok("gpuroot smoke $(shared nccl) --require-gpu", "passed  kernel", "passed  nccl-all-reduce");
}
