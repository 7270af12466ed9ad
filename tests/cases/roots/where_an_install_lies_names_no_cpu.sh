#!/usr/bin/env bash
# Only the directories inside it do.
. "${0%/*}/../../support/case.sh"

need 'a cross compiler' command -v aarch64-linux-gnu-g++
lay_out <<'END'
file x86_64-linux-gnu/p/include/both.h
file x86_64-linux-gnu/p/include/x86_64-linux-gnu/here.h
END
gpuroot build --dry-run -v --target linux-aarch64 --add p=x86_64-linux-gnu/p | grep ^p/ | cut -d' ' -f1 | is p/include/both.h
