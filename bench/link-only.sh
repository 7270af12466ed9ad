# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
whole="\"\$GPUROOT\" build -q --cuda '$source_tree' --no-smoke -o whole.tar.zst"
for _ in $(seq "$runs"); do
    rm -rf store whole.tar.zst
    measure whole "$whole"
    rm -rf store whole.tar.zst
    measure interfaces "$whole --link-only"
done
row whole 'the whole toolkit and host compiler, cold'
row interfaces 'the same with --link-only'
verdict 'times as fast' "$(median whole)" "$(median interfaces)" '>=' 3
rm whole.tar.zst
