#!/usr/bin/env bash
# Whether it comes from -o or from --url.
. "${0%/*}/../../support/case.sh"

lay_out <<<'file p/a'
pack --add p=p -o 'a "b\.tar.zst' | has '/a%20%22b%5C.tar.zst"],'
pack --add p=p -o c.tar.zst --url $'https://x/"\n/' | has '["https://x/%22%0A/c.tar.zst"],'
