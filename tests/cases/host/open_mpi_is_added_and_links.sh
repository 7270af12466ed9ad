#!/usr/bin/env bash
# A real prefix of the user's own, with the system libraries that it loads.
. "${0%/*}/../../support/case.sh"

prefix=/usr/lib/$(uname -m)-linux-gnu/openmpi
need "Debian's libopenmpi-dev" test -d "$prefix/include"
gpuroot build --add mpi="$prefix" --dir t
cat >v.c <<'END'
#include <mpi.h>
#include <stdio.h>
int main() { char v[MPI_MAX_LIBRARY_VERSION_STRING]; int n; MPI_Get_library_version(v, &n); puts(v); }
END
gpuroot run t -- cc -I/mpi/include v.c -L/mpi/lib -lmpi -o v
gpuroot run t -- ./v | has 'Open MPI v'
sed -n '/name = "mpi",/,/^)/p' t/BUILD.bazel >target
has mpi/lib/libmpi.so. <target
lacks mpi_java <target
