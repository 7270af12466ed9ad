/* The exports, read by the real tools that they are for. Bazel's are in bazel.c. */
#include "support/support.h"

SUITE(export);

Test(export, oci_runs_nvcc_under_crun)
{
    need_cuda();
    ok("gpuroot export $(shared cuda) --format oci -o image; skopeo inspect oci:image >about; skopeo inspect --config "
       "oci:image >config\n"
       "layer=image/blobs/$(jq -r '.Layers[0] | sub(\":\"; \"/\")' about); cmp $layer $(shared cuda)\n"
       "[ \"sha256:$(zstd -dc <$layer | openssl dgst -sha256 -r | cut -c1-64)\" = $(jq -r '.rootfs.diff_ids[0]' "
       "config) ]\n"
       "skopeo --insecure-policy copy -q --dest-decompress oci:image dir:copy\n"
       "mkdir -p bundle/rootfs/sys; tar -xf copy/$(jq -r '.layers[0].digest[7:]' copy/manifest.json) -C bundle/rootfs\n"
       "cd bundle; cp $REPOSITORY/examples/cmake/count.cu rootfs/work; crun spec --rootless\n"
       "jq --slurpfile c ../config '.process += {terminal: false, env: $c[0].config.Env, cwd: $c[0].config.WorkingDir, "
       "args: [\"nvcc\", \"-arch=sm_80\", \"count.cu\", \"-o\", \"count\"]} | .root.readonly = false | "
       "del(.linux.resources) "
       "| .mounts |= map(select(.destination == \"/proc\" or .destination == \"/dev\"))' config.json >new; mv new "
       "config.json\n"
       "# crun supports cgroup v1 or v2 but not a machine with both, so it is shown the one.\n"
       "bwrap --dev-bind / / --ro-bind-try /sys/fs/cgroup/unified /sys/fs/cgroup crun --root $PWD/state "
       "--cgroup-manager=disabled run gpuroot-test-$$; rootfs/work/count",
       "GPU");
    fails(2, "sample_archive open.tar.zst; gpuroot export open.tar.zst --format oci -o other", "without --no-host");
}

Test(export, spdx)
{
    prints("sample_archive a.tar.zst; gpuroot export a.tar.zst --format spdx -o bill.json >/dev/null; gpuroot unpack "
           "a.tar.zst -o t >/dev/null; cd t\n"
           "for n in 1 256; do jq -r --arg a SHA$n '.files[] | (.checksums[] | select(.algorithm == $a).checksumValue) "
           "+ \"  \" + .fileName' ../bill.json | sha${n}sum -c --quiet; done\n"
           "code=$(find sample licenses -type f -exec sha1sum {} + | cut -c1-40 | LC_ALL=C sort | tr -d '\\n' | "
           "sha1sum | cut -c1-40)\n"
           "jq -r --arg code $code '.spdxVersion, (.packages[] | "
           "select(.packageVerificationCode.packageVerificationCodeValue == $code) | .name, .licenseDeclared), "
           "(.hasExtractedLicensingInfos[] | .licenseId + \" \" + .extractedText)' ../bill.json",
           "SPDX-2.3\nsample\nLicenseRef-1\nLicenseRef-1 Do as you like.");
}

Test(export, a_cuda_prefix_works_from_its_own_root)
{
    need_cuda();
    ok("gpuroot export $(shared nccl) --format prefix -o cuda.tar; mkdir p; tar -xf cuda.tar -C p\n"
       "echo '#include <nccl.h>' | cat - $REPOSITORY/examples/cmake/count.cu >a.cu\n"
       "bwrap --dev-bind / / --tmpfs $(realpath $CUDA) p/bin/nvcc -arch=sm_80 a.cu -Lp/lib -lnccl -o a; ls p "
       "p/share/licenses | xargs",
       "p: bin include lib lib64 nvvm share p/share/licenses: cuda nccl");
}

Test(export, a_registry_grows_and_a_damaged_archive_stays_out)
{
    prints("sample_archive a.tar.zst; echo new >sample/x; pack -q --add sample=sample -o b.tar.zst >/dev/null\n"
           "echo 'file r/modules/gpuroot/metadata.json {\"homepage\": \"kept\", \"versions\": [\"1.0\"]}' | lay_out\n"
           "for a in a b a; do gpuroot export $a.tar.zst --format registry -o r >/dev/null; done; jq -r '.homepage, "
           "(.versions | length)' r/modules/gpuroot/metadata.json",
           "kept\n3");
    ok("flip_byte a.tar.zst 600000; for format in distdir registry spdx; do not gpuroot export a.tar.zst --format "
       "$format -o new/out; done; test ! -e new",
       "changed sample/lib/big.bin");
}
