#!/usr/bin/env bash
# verify and unpack read "-", and notice a piece that is missing, short, changed or out of order.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst 3000000
make_key k
gpuroot sign a.tar.zst --key k.pem
split -n 4 -d a.tar.zst piece
join_into() { cat "${pieces[@]}" 2>/dev/null | gpuroot "$@" || return "${PIPESTATUS[1]}"; }

pieces=(piece*)
join_into verify - --key k.pub --signature a.tar.zst.sig | has 'signature is good'
exits 2 join_into verify - --key k.pub
says --signature
join_into unpack - -o tree
gpuroot verify tree
stored=$(join_into unpack -)
join_into unpack - | is "$stored"
gpuroot verify "$stored"

head -c -20 piece03 >short
cp piece02 changed
flip_byte changed 5000
for order in 'piece00 piece01 piece03' 'piece00 piece02 piece01 piece03' 'piece00 piece01 piece02 short' \
    'piece00 piece01 changed piece03' 'piece01' /dev/null; do
    read -ra pieces <<<"$order"
    exits 1 join_into verify -
    exits 1 join_into unpack -
    exits 1 join_into unpack - -o other
    test ! -e other
done
