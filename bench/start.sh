# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
need_full
tree=$("$GPUROOT" unpack full.tar.zst)
id=${tree##*/}
mkdir -p empty
race 40 find "find '$tree' -size -0" \
    bwrap "bwrap --unshare-all --die-with-parent --ro-bind '$tree' / --proc /proc --dev /dev --tmpfs /tmp --bind empty /work /bin/sh -c :" \
    run-id "'$GPUROOT' run $id -- sh -c :" run-archive "'$GPUROOT' run full.tar.zst -- sh -c :" \
    exec-id "'$GPUROOT' exec $id -- sh -c :" exec-archive "'$GPUROOT' exec full.tar.zst -- sh -c :" \
    env-id "'$GPUROOT' env $id" env-archive "'$GPUROOT' env full.tar.zst"
paste find.times bwrap.times | awk '{ print $1 + $3, $2 + $4 }' >floor_start.times
quick_row floor_start "floor: bubblewrap, and a stat of $(find "$tree" | wc -l) names"
for name in {run,exec,env}-{id,archive}; do
    quick_row "$name" "gpuroot ${name%-*}, by ${name#*-}"
    verdict 'times the time' "$(median "$name")" "$(median floor_start)" '<=' 1.5
    verdict 'times the processor time' "$(median "$name" 2)" "$(median floor_start 2)" '<=' 1.5
done
