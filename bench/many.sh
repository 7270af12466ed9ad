# shellcheck shell=bash disable=SC2016,SC2154 # read by scripts/bench, which has the variables
for count in 20000 200000; do
    python3 -c 'import os, sys
for i in range(int(sys.argv[1])):
    os.makedirs(f"files{sys.argv[1]}/include/d{i // 500}", exist_ok=True)
    with open(f"files{sys.argv[1]}/include/d{i // 500}/h{i}.h", "w") as f:
        f.write(f"#define VALUE_{i} {i * 7919}\n" * 20)' $count
done
for _ in $(seq "$runs"); do
    for count in 20000 200000; do
        rm -rf store many.tar.zst
        measure many$count '"$GPUROOT" build -q --no-host --no-smoke -o many.tar.zst --add many=files'$count
    done
done
row many20000 '20,000 small files'
row many200000 '200,000 small files'
verdict 'times the time' "$(median many200000)" "$(median many20000)" '<=' 12
verdict 'times the memory' "$(peak many200000)" "$(peak many20000)" '<=' 12
verdict 'MB' "$(peak many200000)" 1 '<=' 200
rm -rf files20000 files200000
