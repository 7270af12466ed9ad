#!/usr/bin/env bash
# See tests/fixtures/soak.py. The number of operations is $SOAK_OPERATIONS, or else 200.
. "${0%/*}/../../support/case.sh"

need 'root, to be two users' test "$(id -u)" = 0
sample_archive a.tar.zst
next_release b.tar.zst
install -d -m 2775 -g 4000 .store .store/{objects,trees,locks} damaged
own=(.store/{notes,objects/main.o,trees/oak,locks/door})
for file in "${own[@]}"; do echo mine >"$file"; done
operations=${SOAK_OPERATIONS:-200}

cp "$REPOSITORY/tests/fixtures/soak.py" .
/usr/bin/python3 soak.py "$operations" a.tar.zst b.tar.zst | tee counts
lacks WRONG <counts
jq add counts | is "$operations"
jq -e '[.unpack, .exec, .run, .verify, .damage, .gc, .killed] | all(. > 0)' counts
cat "${own[@]}" | is mine mine mine mine
