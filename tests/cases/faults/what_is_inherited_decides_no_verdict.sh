#!/usr/bin/env bash
# Ignored and blocked signals, closed descriptors, the umask and limits.
. "${0%/*}/../../support/case.sh"

lay_out <<'END'
file p/a
program wrap/killed case $1 in -print-prog-name=readelf) kill -KILL $$ ;; esac; exec g++ "$@"
END
gpuroot build -q --add p=p --no-smoke -o a.tar.zst --dir tree
id=$(gpuroot verify a.tar.zst --json | jq -er .id)

for sandbox in bwrap landlock none; do
    for state in --ignore-signal=CHLD --block-signal --ignore-signal; do
        exits 7 timeout -s KILL 60 env $state gpuroot run tree --sandbox $sandbox -- sh -c 'exit 7'
    done
done
exits 7 sh -c 'exec gpuroot run tree -- sh -c "exit 7" <&- >&- 2>&-'

# What is printed goes into no file that took the descriptor's place, and losing it is a failure.
exits 2 sh -c 'exec gpuroot build --add p=p --no-smoke -o closed.tar.zst <&- >&- 2>&-'
cmp a.tar.zst closed.tar.zst

mkdir -m 777 masked
as_user sh -c 'umask 777; exec gpuroot build --add p=p -o masked/a.tar.zst' | has 'loaded a C++ program' "$id"

prlimit --nofile=12:4096 gpuroot build -q --add p=p --dry-run --expect "$id"
exits 2 prlimit --nofile=12:12 gpuroot build -q --add p=p --dry-run
says 'only 12 files may be open'

# A file that could not be read is not one that is absent, nor is a compiler that was killed one that said no.
sh=$(realpath /bin/sh)
exits 2 traced -o /dev/null -P /etc/ld.so.conf -e inject=openat:error=EIO gpuroot build --add p=p --dry-run
says 'cannot read /etc/ld.so.conf: Input/output error'
exits 2 traced -o /dev/null -P "$sh" -e inject=openat:error=ENFILE:when=2 gpuroot build --add p=p --dry-run
says 'Too many open files'
exits 2 gpuroot build --add p=p --host-cxx wrap/killed --dry-run
says 'killed by signal 9'
