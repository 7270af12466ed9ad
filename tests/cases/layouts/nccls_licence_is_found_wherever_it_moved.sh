#!/usr/bin/env bash
# Each place gives the same archive, and none is only a warning.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
nccl p/n/include/nccl.h
library p/n/lib64/libnccl.so.2 libnccl.so.2
END
ok pack --nccl p/n -o none.tar.zst
says 'warning: found no licence for nccl'

for place in NCCL-SLA.txt LICENSE.txt doc/NCCL-SLA.txt ../doc/NCCL-SLA.txt share/doc/libnccl2/copyright \
    ../nvidia_nccl_cu13-2.20.1.dist-info/licenses/License.txt; do
    lay_out <<<"file p/n/$place the terms"
    id_of --nccl p/n >>ids
    rm p/n/$place
done
uniq -c ids | awk '{ print $1 }' | is 6
tar -xOf .ids/*.tar.zst licenses/nccl/License.txt | is 'the terms'
