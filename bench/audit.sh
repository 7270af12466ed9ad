# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
# A log of RULES complaints of 60 headers each, of which one rule in ten has headers that no other has.
write_log() {
    awk -v rules="$1" 'BEGIN { for (i = 0; i < rules; i++) {
        printf "ERROR: /src/gpu/BUILD:4:11: Compiling s%d.cc failed: undeclared inclusion(s) in rule \047//gpu:s%d\047:\n", i, i
        printf "this rule is missing dependency declarations for the following files included by \047s%d.cc\047:\n", i
        for (j = 0; j < 60; j++) printf "  \047/opt/rocm-5.7.1/include/hip/amd_detail/h%d.h\047\n", i % 10 ? j : 60 * i + j } }'
}
write_log 3250 >short.log
write_log 32500 >long.log
for _ in $(seq "$runs"); do
    for log in short long; do
        measure "audit-$log" "\"\$GPUROOT\" audit $log.log || [ \$? = 1 ]"
        measure "audit-$log-json" "\"\$GPUROOT\" audit --json $log.log || [ \$? = 1 ]"
    done
done
for form in '' -json; do
    row "audit-short$form" "audit${form:+ --json}, $(($(size short.log) / 1000000)) MB"
    verdict 'seconds' "$(median "audit-short$form")" 1 '<=' 1
    verdict 'MB' "$(peak "audit-short$form")" 1 '<=' 150
    row "audit-long$form" "audit${form:+ --json}, $(($(size long.log) / 1000000)) MB"
    verdict 'times the time' "$(median "audit-long$form")" "$(median "audit-short$form")" '<=' 12
    verdict 'MB' "$(peak "audit-long$form")" 1 '<=' 1000
done
rm short.log long.log
