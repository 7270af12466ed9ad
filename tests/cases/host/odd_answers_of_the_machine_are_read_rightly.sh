#!/usr/bin/env bash
# An exit status that is no signal's, and a package that dpkg marks essential.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
cuda c
program cxx echo 'Configured with: --disable-werror' >&2; echo 'error: no licence server' >&2; exit 255
END
exits 2 gpuroot build --dry-run --cuda c --host-cxx "$PWD/cxx"
says 'no licence server'
pack --dry-run -v --add t=sed@/usr | has t/bin/sed
