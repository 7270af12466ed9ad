#!/usr/bin/env bash
# Variables by pattern, devices, a localhost, the loader's cache, and stand-ins for gVisor and WSL 2.
. "${0%/*}/../../support/case.sh"

need_cuda
tree=$(shared_tree cuda)
# shellcheck disable=SC2016 # for the inner shell
NCCL_A=1 NCCL_B=2 HSA_C=3 gpuroot run "$tree" --env 'NCCL_*' -- sh -c 'echo "$NCCL_A$NCCL_B$HSA_C"' | is 12

mkdir infiniband
exits 1 gpuroot run "$tree" -- sh -c 'test -d /sys/class'
gpuroot run "$tree" --device infiniband/ -- sh -c "test -d /sys/class && test -d '$PWD/infiniband'"
exits 125 gpuroot run "$tree" --device /dev/absent -- sh -c :
says 'cannot pass in the device /dev/absent'

cat >own.c <<'END'
#include <netdb.h>
#include <unistd.h>
int main(void) { char name[256]; gethostname(name, 256); return !gethostbyname("localhost") || !gethostbyname(name); }
END
gpuroot run "$tree" -- sh -c 'cc own.c -o own && ./own'

# shellcheck disable=SC2016 # for the inner shell
interfaces='n=0; while read -r line; do n=$((n + 1)); done </proc/net/dev; echo $n'
gpuroot run "$tree" -- sh -c "$interfaces" | is 3
gpuroot run "$tree" --network -- sh -c "$interfaces" | is "$(sh -c "$interfaces")"

mkdir gvisor
cat >gvisor/bwrap <<'END'
#!/bin/sh
case " $* " in *' --unshare-net '*) echo 'bwrap: loopback: Failed RTM_NEWADDR: No child processes' >&2 && exit 1 ;; esac
exec /usr/bin/bwrap "$@"
END
chmod +x gvisor/bwrap
PATH=$PWD/gvisor:$PATH ok gpuroot run "$tree" -- sh -c 'test ! -e /etc/passwd && test -e /cuda'
says "bubblewrap, with the machine's network"

# The cache decides, though the configuration names another driver.
lay_out <<'END'
library cached/libcuda.so.1 libcuda.so.1 libcached.so
library configured/libcuda.so.1 libcuda.so.1
library wsl/lib/libdxcore.so libdxcore.so
file wsl/drivers/nv/mark
END
echo "$PWD/configured" >ld.so.conf
ldconfig -X -C ld.so.cache -f /dev/null "$PWD/cached"
bwrap --dev-bind / / --ro-bind ld.so.cache /etc/ld.so.cache --ro-bind ld.so.conf /etc/ld.so.conf \
    gpuroot run "$tree" -- readelf -d /run/gpu-driver/libcuda.so.1 | has libcached.so

libraries=()
for path in /usr/lib/*; do [ ! -e "$path" ] || libraries+=(--ro-bind "$path" "$path"); done
bwrap --dev-bind / / --tmpfs /usr/lib "${libraries[@]}" --bind wsl /usr/lib/wsl gpuroot run "$tree" -- \
    sh -c 'test -f /run/gpu-driver/libdxcore.so && test -f /usr/lib/wsl/drivers/nv/mark && cc own.c -o own'
