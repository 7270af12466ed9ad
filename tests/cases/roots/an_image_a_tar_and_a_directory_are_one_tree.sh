#!/usr/bin/env bash
# Debian's ROCm 6 with its own compiler. The image has it in two layers, and names it only in its environment.
. "${0%/*}/../../support/case.sh"

need_tools debian-rocm
root=$TOOLS/debian-rocm
export TMPDIR=$HERE/scratch
mkdir "$TMPDIR"
id=$(gpuroot build -q --root "$root" --rocm /usr --no-smoke --json -o directory.tar.zst | jq -er .id)

tar -C "$root" -cf root.tar .
gpuroot build -q --root root.tar --rocm /usr --dry-run --expect "$id" >/dev/null

lay_out <<'END'
file lower/usr/include/hip/stale.h
file lower/usr/include/hip/amd_detail/stale/deep.h
file lower/usr/include/hsa/stale.h
END
tar -C lower -cf lower.tar usr
lay_out <<'END'
file upper/usr/include/hip/.wh..wh..opq
file upper/usr/include/hsa/.wh.stale.h
END
tar -C upper -rf root.tar usr/include/hip/.wh..wh..opq usr/include/hsa/.wh.stale.h
make_image image ROCM_PATH=/usr lower.tar root.tar
ok gpuroot build --root image --arch gfx90a --expect "$id" -o image.tar.zst --json
says 'using rocm at /usr (from '
printed | jq -r '.smoke.checks[] | .name + " " + .status' | has 'load passed' 'same-as-install passed'
find "$TMPDIR" -mindepth 1 | is_empty
printed | jq -r '.smoke.checks[] | select(.name == "entry-points") | .detail' | has rocm/bin/hipcc
printed | jq -r '.components[0].version' | cut -d. -f1 | at_least 6
