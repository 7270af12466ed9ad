# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
umoci init --layout image
umoci new --image image:one
umoci insert --rootless --image image:one "$("$repository/scripts/tools-directory")/debian-rocm" / 2>log
for _ in $(seq "$runs"); do
    rm -rf store ours.tar.zst
    measure umoci 'umoci unpack --rootless --image image:one bundle 2>log
        "$GPUROOT" build -q --root bundle/rootfs --rocm /usr --no-smoke -o ours.tar.zst; rm -rf bundle'
    rm -rf store ours.tar.zst
    measure image '"$GPUROOT" build -q --root image --rocm /usr --no-smoke -o ours.tar.zst'
done
row umoci 'peer: umoci unpack, then a build'
row image 'gpuroot, from the image'
verdict 'times as fast' "$(median umoci)" "$(median image)" '>=' 1
rm -rf image ours.tar.zst
