#!/usr/bin/env bash
# These files are never made again: every later release must open them.
. "${0%/*}/../../support/case.sh"

cp "$REPOSITORY"/tests/fixtures/format-1/* .
gpuroot unpack old.tar.zst --key key.pub --expect f844d6a1cd8c273a21b76d384e2dfc740ea5736c1e661a020e68f152828f763d -o t
gpuroot patch old.tar.zst update.delta -o new.tar.zst
sha256sum <new.tar.zst | is '93e16b96fcd7f49d64a97485177fad1fff294abdb2184e03d8bb422e2f97b4a5  -'
gpuroot verify new.tar.zst --key key.pub
is '#define GREETING "hello"' <t/sample/include/greeting.h
t/sample/bin/greet | is hello
