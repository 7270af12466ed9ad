#!/usr/bin/env bash
# Published checksums stand, URLs keep their queries, and names that mean something else are refused.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
next_release b.tar.zst
url='https://example.com/t/cuda.tar.zst?sig=a/b'
gpuroot export a.tar.zst --format distdir -o dist --url "$url" | has "\"$url\""
gpuroot export a.tar.zst --format distdir -o dist --url "$url"
exits 2 gpuroot export b.tar.zst --format distdir -o dist --url "$url"
says 'exists with other bytes'
cmp a.tar.zst dist/cuda.tar.zst
gpuroot export a.tar.zst --format distdir -o dist --url 'https://example.com/t?sig=1' | has '/t/a.tar.zst?sig=1"'

lay_out <<<'cuda c'
for level in 1 9; do pack -q --cuda c --level $level -o $level.tar.zst >/dev/null; done
gpuroot export 1.tar.zst --format registry -o registry
cp -r registry published
exits 2 gpuroot export 9.tar.zst --format registry -o registry
diff -r published registry

for name in out.tar.gz -; do
    exits 2 pack --cuda c -o $name
    says 'ends in .tar.zst'
    test ! -e ./$name
done
exits 2 pack --cuda c -o x.tar.zst --dir x.tar.zst
find . -name 'x.tar.zst*' | is_empty

env -u GPUROOT_STORE XDG_CACHE_HOME=cache gpuroot env 1.tar.zst | has "GPUROOT=$HERE/cache/"

# shellcheck disable=SC2016 # it must stay text
dangerous='x$(touch ran)'
gpuroot unpack 1.tar.zst -o "$dangerous"
exits 2 gpuroot env "./$dangerous"
says 'to a shell'
exits 126 "./$dangerous/gpuroot/bin/nvcc"
says 'to a shell'
