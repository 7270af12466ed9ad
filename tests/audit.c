/* `audit` on logs as they are pasted, and on depfiles. bazel.c gives it the logs of real builds. */
#include "support/support.h"

SUITE(audit);

#define CAUSES                                                                                                         \
    "causes() { { gpuroot audit --json \"$@\" || [ $? = 1 ]; } | jq -r '.findings[] | .cause + \" \" + .path'; }\n"

Test(audit, each_header_gets_its_cause_however_the_log_was_pasted)
{
    prints(CAUSES "cp $REPOSITORY/tests/fixtures/mixed.log log; causes log | tee expected\n"
                  "for change in 's/$/\\r/' 's/ERROR:/\\x1b[31m\\x1b[1mERROR: \\x1b[0m/; s/^/\\r\\x1b[1A\\x1b[K/; "
                  "s/$/\\x1b[0m/' 's/^/2024-05-01T10:11:12.3456789Z /' "
                  "'s/^/[10:11:12] /' 's/^/> /' G '1s/^/\\xef\\xbb\\xbf/' 's/^ *//; s/$/  /' 's/^/#12 4.5 /' "
                  "\"s/'\\([^']*\\)'/‘\\1’/g\"; do\n"
                  "    sed \"$change\" log | causes - | diff - expected; done",
           "toolkit-header /elsewhere/rocm/llvm/lib/clang/17.0.0/include/stddef.h\nsymlink "
           "/elsewhere/rocm-5.7.1/include/hip/hip_runtime.h\n"
           "host-header /usr/include/zstd.h\nproject-header gpu/my util.h\nproject-header "
           "external/eigen/Eigen/Core\ntoolkit-header /usr/include/nccl.h");
    fails(1, "gpuroot audit log", "/elsewhere/rocm -> /elsewhere/rocm-5.7.1", "add the target of @eigen",
          "gpuroot build --nccl DIR");
    ok("echo 'INFO: Build completed successfully, 5 total actions' | gpuroot audit -", "no offending header");
    fails(2, "head -n 3 log | gpuroot audit -", "not the quoted paths");
    fails(2, "echo 'Dear Sir' | gpuroot audit -", "neither a depfile nor a Bazel log");
    fails(2, "iconv -t utf-16 log | gpuroot audit -", "UTF-16");
}

Test(audit, depfiles)
{
    need_cuda();
    ok("printf '#include <cuda.h>\\n#include \"my own.h\"' >a.c; touch 'my own.h'; ln -s $(shared_tree cuda)/cuda "
       "link\n"
       "gcc -M -MP -I$PWD/link/include a.c >host.d; gpuroot run $(shared_tree cuda) -- cc -M -I/cuda/include a.c "
       ">inside.d\n"
       "$(shared_tree cuda)/gpuroot/bin/cc -M -I$(shared_tree cuda)/cuda/include a.c >env.d; gpuroot audit --sysroot "
       "$(shared_tree cuda) inside.d env.d",
       "no offending header");
    prints(CAUSES "causes --sysroot $(shared cuda) host.d | tee expected | cut -d' ' -f1 | sort -u; sed 's/$/ \\r/' "
                  "host.d | causes - | diff - expected",
           "host-header\nsymlink");
}
