/* ROCm: Debian's as it is installed, and its real files laid out as each of AMD's generations. */
#include "support/support.h"

SUITE(rocm);

Test(rocm, debians_passes_for_five_targets)
{
    need_rocm();
    ok("gpuroot build --rocm /usr --arch gfx900,gfx906,gfx908,gfx90a,gfx1030 --json >result; jq -r '.smoke.checks[] | "
       ".name + \" \" + .detail' result",
       "device-code for gfx1030, gfx900, gfx906, gfx908, gfx90a", "load a rocPRIM radix sort");
    prints("tar -tf *.tar.zst | grep -E '^rocm/(include|lib|bin|share)/.' | grep -viE "
           "'hip|hsa|roc(prim|rand|minfo|blas|sparse)|comgr|AMDDevice|^rocm/lib/llvm/|/$' || true",
           "");
    prints("tar -tf *.tar.zst | grep -E '/perl|\\.p[lm]$|python|llvm-14|/zstd.h' || true", "");
}

Test(rocm, hipcc_works_in_the_tree_and_in_the_exported_prefix)
{
    need_rocm();
    ok("cp $REPOSITORY/examples/bazel/{scale.cu,scale.h,main.cc} .\n"
       "gpuroot run $(shared_tree rocm) -- sh -ec 'hipcc --amdgpu-target=gfx900 -c scale.cu -o k.o; c++ -c main.cc; "
       "hipcc k.o main.o -o app; ./app; hipconfig --platform --newline --rocmpath'\n"
       "grep -q amdhsa--gfx900 app",
       "GPU", "amd\n/rocm");
    ok("gpuroot export $(shared rocm) --format prefix -o rocm.tar.zst; mkdir prefix; tar -xf rocm.tar.zst -C prefix\n"
       "bwrap --dev-bind / / $(printf -- '--tmpfs %s ' /usr/include/hip /usr/lib/llvm-* /usr/lib/*/amdgcn) "
       "$(printf -- '--ro-bind /dev/null %s ' $(realpath /usr/lib/*-gnu/lib{LLVM,clang-cpp}*.so.*)) prefix/bin/hipcc "
       "--offload-arch=gfx906 -c scale.cu -o p.o\n"
       "grep -q amdhsa--gfx906 p.o; ls -A prefix | xargs",
       ".info amdgcn bin include lib llvm share");
}

Test(rocm, a_symlinked_root_the_real_one_and_a_farm_are_one_tree)
{
    need_rocm();
    ok("opt_rocm opt/rocm-5.7.1; mkdir -p etc/alternatives; ln -s $PWD/opt/rocm-5.7.1 etc/alternatives/rocm; ln -s "
       "../etc/alternatives/rocm opt/rocm\n"
       "farm opt/rocm-5.7.1 farm; mkdir direct; (cd opt/rocm-5.7.1; find . ! -type d -exec sh -c 'for f; do mkdir -p "
       "$0/${f%/*}; ln -s $(realpath $f) $0/$f; done' $HERE/direct {} +)\n"
       "id=$(gpuroot build --rocm opt/rocm --arch gfx906 --dir tree --json | tee result | jq -r .id); jq -r "
       ".smoke.checks[].detail result\n"
       "for root in opt/rocm-5.7.1 farm direct opt/rocm/bin/hipcc; do gpuroot build --rocm $root --dry-run --expect "
       "$id; done",
       "rocm 5.7.1", "a plain kernel (rocPRIM is absent)");
    /* Whichever name a build calls, the depfile is the same, and all of it is in the manifest. */
    ok("echo '#include <hip/hip_runtime.h>' >a.hip\n"
       "for c in llvm/bin/clang++ lib/llvm/bin/clang++ bin/amdclang++; do\n"
       "    gpuroot run tree -- /rocm/$c --rocm-path=/rocm --offload-arch=gfx906 --cuda-host-only -M a.hip | tr ' ' "
       "'\\n' | grep ^/ >${c//\\//_}.d; done\n"
       "cmp llvm_*.d lib_*.d; cmp llvm_*.d bin_*.d; grep -q ^/rocm/llvm/lib/clang llvm_*.d\n"
       "[ $(xargs realpath -ms <llvm_*.d | sort -u | wc -l) = $(sort -u llvm_*.d | wc -l) ]\n"
       "xargs realpath -ms <llvm_*.d | not grep -vxFf <(jq -r '\"/\" + .files[].path' tree/manifest.json)");
}

#define BOTH_SPELLINGS                                                                                                 \
    "printf '#include <rccl.h>\\n#include <rccl/rccl.h>\\nncclComm_t c;' >both.cc\n"                                   \
    "gpuroot run tree -- c++ -c both.cc -I/rocm/include\n"                                                             \
    "jq -r '.files[] | select(.path | test(\"rccl\")) | .component + \":\" + .path' tree/manifest.json | xargs"

Test(rocm, up_to_5_1_the_top_level_links_down)
{
    need_rocm();
    ok("opt_rocm r 5.1.3; cd r; mkdir -p hip/{include,lib,bin}; mv include/hip hip/include; mv lib/libamdhip64* "
       "hip/lib; mv bin/hip* hip/bin\n"
       "ln -s ../hip/include/hip include/hip; ln -s ../hip/lib/libamdhip64.so{,.5} lib; ln -s ../hip/bin/hipcc bin\n"
       "stand_in_rccl rccl/include/rccl.h rccl/lib; echo terms >rccl/LICENSE.txt; cd ..\n"
       "gpuroot build --rocm r --arch gfx906 --dir tree -v; ls -A tree/rocm | xargs",
       "rocm 5.1.3  rccl 2.18.3", "passed  rccl-version", ".info amdgcn bin include lib llvm\n");
    prints(BOTH_SPELLINGS,
           "rccl:licenses/rccl/License.txt rccl:rocm/include/rccl.h gpuroot:rocm/include/rccl/rccl.h "
           "rccl:rocm/lib/librccl.so rccl:rocm/lib/librccl.so.1");
}

Test(rocm, from_5_2_the_old_places_hold_wrappers)
{
    need_rocm();
    ok("opt_rocm r; stand_in_rccl r/include/rccl/rccl.h r/lib\n"
       "lay_out <<END\n"
       "file r/include/rccl.h #include \"rccl/rccl.h\"\n"
       "file r/rccl/include/rccl.h #include \"../../include/rccl/rccl.h\"\n"
       "link r/rccl/lib/librccl.so -> ../../lib/librccl.so\n"
       "file r/hip/include/hip/hip_version.h #include \"../../../include/hip/hip_version.h\"\n"
       "library r/lib/librocblas.so.3 librocblas.so.3\n"
       "link r/rocblas/lib/librocblas.so -> ../../lib/librocblas.so.3\n"
       "file r/lib/rocblas/library/TensileLibrary.dat\n"
       "END\n"
       "gpuroot build --rocm r --no-smoke --dir tree; find tree -name 'librocblas*' -o -name Tensile* | sort | xargs",
       "tree/rocm/lib/librocblas.so tree/rocm/lib/librocblas.so.3 tree/rocm/lib/rocblas/library/TensileLibrary.dat\n");
    prints(BOTH_SPELLINGS,
           "rccl:rocm/include/rccl.h rccl:rocm/include/rccl/rccl.h rccl:rocm/lib/librccl.so rccl:rocm/lib/librccl.so.1 "
           "rccl:rocm/rccl/include/rccl.h");
    ok("printf '#include <rccl.h>\\n#include <hip/hip_version.h>\\nncclComm_t c; int v = HIP_VERSION;' >old.cc\n"
       "gpuroot run tree -- c++ -c old.cc -I/rocm/rccl/include -I/rocm/hip/include");
}

Test(rocm, from_6_llvm_is_under_lib)
{
    need_rocm();
    ok("opt_rocm r 6.2.0; cd r; mv llvm lib; ln -s lib/llvm llvm; resource=$(echo lib/llvm/lib/clang/*); mkdir -p "
       "$resource/lib\n"
       "mv amdgcn $resource/lib; ln -s $resource/lib/amdgcn; ln -sf ../lib/llvm/bin/amdclang++ bin; ln -s "
       "lib/llvm/bin/amdclang bin/amdclang\n"
       "echo 'int main(){}' | gcc -xc - -o bin/hipcc.bin; mv bin/hipcc.bin bin/hipcc; stand_in_rccl "
       "include/rccl/rccl.h lib; cd ..\n"
       "gpuroot build --rocm r --arch gfx906 --dir tree; cmp r/bin/hipcc tree/rocm/bin/hipcc; cat "
       "tree/rocm/{.info/version,bin/amdclang++}\n"
       "find tree -name __clang_hip_runtime_wrapper.h -o -path '*/rocm/amdgcn/bitcode/ocml.bc' | wc -l",
       "bin/amdclang -> lib/llvm/bin/amdclang: the link is dangling", "compiled, linked", "6.2.0-98",
       "/../llvm/bin/amdclang++ \"$@\"\n2\n");
    prints(BOTH_SPELLINGS,
           "gpuroot:rocm/include/rccl.h rccl:rocm/include/rccl/rccl.h rccl:rocm/lib/librccl.so "
           "rccl:rocm/lib/librccl.so.1");
}

/* conda-forge's runtime package has no headers. Debian's stand in for them, relabelled, so that conda's clang, lld,
 * device libraries and runtime are still put to work. */
Test(rocm, a_conda_environment)
{
    need_rocm();
    need("conda-forge's ROCm 6, which `make setup` installs with micromamba", "test -x $TOOLS/rocm6/bin/clang++");
    fails(2, "gpuroot build --rocm $TOOLS/rocm6", "has no include/hip/hip_runtime.h", "hip-runtime-amd lacks");
    fails(2,
          "mkdir -p headers/include; cp -r /usr/include/hip headers/include; gpuroot build --rocm $TOOLS/rocm6 --rocm "
          "headers",
          "hip_version.h is version 5.2, but its library", "is version 6.3");
    ok("rewrite headers/include/hip/hip_version.h 's/VERSION_MAJOR 5/VERSION_MAJOR 6/'\n"
       "gpuroot build --rocm $TOOLS/rocm6 --rocm headers --arch gfx90a -o conda.tar.zst; listing conda.tar.zst "
       "rocm/llvm/bin/\n"
       "tar -tf conda.tar.zst | not grep -E 'conda|curl|krb5|openssl|ncurses'",
       "compiled, linked and loaded for gfx90a", "clang clang++ clang-19 ", " clang-offload-bundler ");
}

Test(rocm, only_arch_keeps_one_target_and_the_fallbacks)
{
    lay_out("program r/llvm/bin/clang++\n program r/llvm/bin/lld\n file r/amdgcn/bitcode/ocml.bc\n file "
            "r/amdgcn/bitcode/oclc_isa_version_gfx906.bc\n"
            "file r/include/hip/hip_runtime.h\n library r/lib/libamdhip64.so.6 libamdhip64.so.6\n"
            "file r/lib/rocblas/library/Kernels.so-000-gfx90a-xnack-.hsaco\n file "
            "r/lib/rocblas/library/Kernels.so-000-gfx906-xnack-.hsaco\n"
            "file r/lib/rocblas/library/TensileLibrary_Type_fallback.dat\n file "
            "r/lib/hipblaslt/library/TensileLibrary_lazy_gfx942.dat\n"
            "file r/share/miopen/db/gfx90a68.kdb\n file r/share/miopen/db/gfx90878.kdb\n file "
            "r/share/miopen/db/gfx90a:xnack-.kdb");
    ok("pack --rocm r --only-arch GFX90A -o a.tar.zst", "in no Bazel target", "gfx90a:xnack-.kdb");
    prints("listing a.tar.zst | tr ' ' '\\n' | grep -E 'gfx|fallback' | sed 's|.*/||' | xargs",
           "oclc_isa_version_gfx906.bc Kernels.so-000-gfx90a-xnack-.hsaco TensileLibrary_Type_fallback.dat "
           "gfx90a68.kdb gfx90a:xnack-.kdb");
    fails(2, "pack --rocm r --only-arch sm_90", "not an AMD target");
}

/* There is no AMD GPU to test on; files stand in for its device nodes. */
Test(rocm, devices_are_passed_in)
{
    need_rocm();
    prints("mkdir -p dev/dri; touch dev/kfd dev/dri/{renderD128,card0}; tree=$(shared_tree rocm)\n"
           "bwrap --bind / / --dev /dev --bind dev/kfd /dev/kfd --bind dev/dri /dev/dri "
           "env ROCR_VISIBLE_DEVICES=1 gpuroot run $tree -- sh -c 'echo /dev/kf? /dev/dri/* /sys/clas? "
           "$ROCR_VISIBLE_DEVICES'",
           "/dev/kfd /dev/dri/renderD128 /sys/class 1");
}

Test(rocm, on_a_gpu)
{
    need_rocm();
    if (shell("test -e /dev/kfd") != 0)
        cr_skip_test("needs an AMD GPU");
    ok("gpuroot smoke $(shared rocm) --require-gpu", "passed  kernel");
}
