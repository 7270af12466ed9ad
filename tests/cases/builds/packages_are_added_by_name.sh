#!/usr/bin/env bash
# From Debian's database and conda's, with their licences and .pc files.
. "${0%/*}/../../support/case.sh"

need "Debian's libpython3-dev" dpkg -s libpython3-dev
need_tools cuda12
python=$(/usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
gpuroot build -q --add "python=libpython$python-dev" --add "zstd=zstd@$TOOLS/cuda12" --no-smoke --dir t -o t.tar.zst

cat >answer.c <<'END'
#include <Python.h>
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "answer", "forty-two", -1};
PyMODINIT_FUNC PyInit_answer(void) { return PyModule_Create(&definition); }
END
printf '#include <zstd.h>\nint main() { return ZSTD_versionNumber() != ZSTD_VERSION_NUMBER; }\n' >z.c
hidden gpuroot exec t -- sh -e <<END
cc -shared -fPIC \$(pkg-config --cflags python-$python) answer.c -o answer.so
cc z.c \$(pkg-config --cflags --libs libzstd) -o z
./z
END
/usr/bin/python3 -c 'import answer; print(answer.__doc__)' | is forty-two
gpuroot exec t -- pkg-config --cflags libzstd | has "$PWD/t/zstd/"
exits 1 gpuroot exec t -- pkg-config --exists glib-2.0
listing t.tar.zst zstd/ | lacks 'cuda|nccl'
cat t/licenses/python/* | has 'Python Software Foundation'
cat t/licenses/{host,system}/* | has 'GNU C Library' zlib

exits 2 gpuroot build --add x=no-such-package@/usr --dry-run
says no-such-package
