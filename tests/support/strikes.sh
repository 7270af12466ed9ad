# shellcheck shell=bash
# Strikes a job at a seeded system call. strace stops the program at its Nth call of a kind, which lands in the same
# place on every run.

JOBS=(
    'build -q --no-host --no-smoke --add sample=sample -o out/a.tar.zst'
    'unpack new.tar.zst -o out/tree'
    'unpack new.tar.zst'
    'patch old.tar.zst delta -o out/a.tar.zst'
)

reset_outputs() {
    rm -rf out .store
    mkdir out
    cp old.tar.zst out/a.tar.zst
}

# prepare_strikes CALLS: notes where each job makes these calls.
prepare_strikes() {
    local job words
    RANDOM=7
    sample_archive old.tar.zst 3000000
    next_release new.tar.zst
    gpuroot delta old.tar.zst new.tar.zst -o delta
    for job in "${!JOBS[@]}"; do
        reset_outputs
        read -ra words <<<"${JOBS[job]}"
        traced -o "calls$job" -e "$1" gpuroot -j1 "${words[@]}" >/dev/null
    done
}

# strike HOW: adds the job's status to ./statuses.
strike() {
    local job=$((RANDOM % ${#JOBS[@]})) status=0 words lines line call nth tree
    reset_outputs
    read -ra words <<<"${JOBS[job]}"
    lines=$(grep -c '(' "calls$job")
    line=$((RANDOM % lines + 1))
    call=$(sed -n "${line}s/(.*//p" "calls$job")
    nth=$(head -n "$line" "calls$job" | grep -c "^$call(")
    echo "$1 at $call $nth of ${JOBS[job]}"
    { traced -o /dev/null -e "$call" -e "inject=$call:$1:when=$nth" gpuroot -j1 "${words[@]}"; } >log 2>&1 || status=$?
    echo "$status" >>statuses

    cmp -s out/a.tar.zst old.tar.zst || cmp out/a.tar.zst new.tar.zst
    for tree in out/tree .store/trees/*; do
        [ ! -e "$tree" ] || gpuroot verify "$tree" >/dev/null
    done
    [ "$1" = signal=KILL ] || leftovers | is_empty
    rm -rf out/tree
    gpuroot "${words[@]}" >/dev/null
    leftovers | sed '\|/cache/|d' | is_empty
}
