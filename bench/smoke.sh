# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
# A recipe that names no entry point gets neither the entry-points check nor same-as-install.
jq '.smoke.entry_points = []' "$repository/manifests/cuda.json" >no-entry-points.json
prove="\"\$GPUROOT\" build -q --cuda '$source_tree' --only nvcc,cudart -o proved.tar.zst"
for _ in $(seq "$runs"); do
    rm -rf store proved.tar.zst
    measure unproved "$prove --no-smoke"
    rm -rf store proved.tar.zst
    measure other-checks "$prove --recipe no-entry-points.json"
    rm -rf store proved.tar.zst
    measure all-checks "$prove"
done
row unproved 'nvcc and cudart, with no smoke test'
row other-checks 'with the checks through the wrappers'
row all-checks 'with entry-points and same-as-install too'
smoke_seconds() { jq -n "$(median "$1") - $(median unproved)"; }
verdict "times the smoke test's time" "$(smoke_seconds all-checks)" "$(smoke_seconds other-checks)" '<=' 1.2
rm -f proved.tar.zst*
