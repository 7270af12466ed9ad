#!/usr/bin/env bash
# A wrapper's include directories are kept.
. "${0%/*}/../../support/case.sh"

lay_out <<END
file p/a
program wrap/g++ exec /usr/bin/g++ "\$@"
link prefix -> /usr
file site/site.h #define SITE 42
program wrap/site exec g++ -isystem $PWD/site "\$@"
END
usual=$(gpuroot build -q --no-smoke --add p=p --host-cxx /usr/bin/g++ --json -o out | jq -er .id)
for cxx in wrap/g++ prefix/bin/g++; do
    gpuroot build -q --add p=p --host-cxx $cxx --dry-run --expect "$usual"
done

gpuroot build --add p=p --host-cxx wrap/site --dir t | has 'loaded a C++ program'
rm -r site
printf '#include <site.h>\nSITE' | gpuroot run t -- c++ -E -P -xc++ - | tail -n 1 | is 42
