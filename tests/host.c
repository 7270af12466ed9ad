/* The host compiler, however it is wrapped or linked; and components of the user's own. */
#include "support/support.h"

SUITE(host);

#define ID "id() { gpuroot build -q --no-smoke --add p=p --json -o out \"$@\" | jq -r .id; }\n"

Test(host, a_wrapper_or_a_link_is_the_compiler_behind_it)
{
    lay_out("file p/a\n program wrap/g++ exec /usr/bin/g++ \"$@\"\n link prefix -> /usr");
    ok(ID "usual=$(id --host-cxx /usr/bin/g++); for cxx in wrap/g++ prefix/bin/g++; do gpuroot build -q --add p=p "
          "--host-cxx $cxx --dry-run --expect $usual; done");
    ok("echo \"file site/site.h #define SITE 42\" | lay_out; echo \"program wrap/site exec g++ -isystem $PWD/site "
       "\\\"\\$@\\\"\" | lay_out\n"
       "gpuroot build --add p=p --host-cxx wrap/site --dir t; rm -r site; printf '#include <site.h>\\nSITE' | gpuroot "
       "run t -- c++ -E -P -xc++ -",
       "loaded a C++ program", "\n42");
}

Test(host, a_prefix_is_packed_wherever_it_is)
{
    lay_out("file p/a");
    ok("gpuroot build -q --no-smoke --add p=p --dir t; mkdir one; clone t/usr one/gcc; ln -s one/gcc current\n"
       "id=$(gpuroot build -q --add p=p --host-cxx current/bin/g++ --json | jq -r .id); mv one two\n"
       "gpuroot build --add p=p --host-cxx two/gcc/bin/g++ --dry-run --expect $id\n"
       "gpuroot build --add p=p --host-cxx two/gcc/bin/g++ --dry-run --why usr/lib/gcc",
       "/two/gcc/lib/gcc/");
}

Test(host, unusable_compilers_are_refused_early)
{
    lay_out("cuda c\n file c/include/crt/host_config.h #if __GNUC__ > 8\\n#error -- unsupported GNU version! gcc "
            "versions later than 8 are not supported!\\n#endif\n"
            "file gcc/lib/gcc/x86_64-linux-gnu/99/crtbegin.o");
    fails(2, "gpuroot build --cuda c", "cuda 13.0 rejects the host compiler gcc ", "later than 8", "--host-cxx");
    fails(2,
          "echo \"program clang exec clang++ --gcc-toolchain=$PWD/gcc \\\"\\$@\\\"\" | lay_out; gpuroot build --cuda c "
          "--host-cxx ./clang",
          "chose gcc 99 in", "no C++ headers", "--host-cxx");
    fails(2, "gpuroot build --cuda c --host-cxx /bin/true", "does not work as a gcc or clang");
    fails(2, "gpuroot build --cuda c --host-cxx absent++", "cannot find the host compiler absent++");
}

Test(host, open_mpi_is_added_and_links)
{
    need("Debian's libopenmpi-dev", "test -d /usr/lib/*/openmpi/include");
    ok("gpuroot build --add mpi=$(echo /usr/lib/*/openmpi) --dir t\n"
       "printf '#include <mpi.h>\\n#include <stdio.h>\\nint main() { char v[MPI_MAX_LIBRARY_VERSION_STRING]; int n; "
       "MPI_Get_library_version(v, &n); puts(v); }' >v.c\n"
       "gpuroot run t -- sh -c 'cc -I/mpi/include v.c -L/mpi/lib -lmpi -o v && ./v'; sed -n '/name = \"mpi\",/,/^)/p' "
       "t/BUILD.bazel | tee target; not grep mpi_java target",
       "Open MPI v", ":link/mpi/lib/libmpi.so.");
}

Test(host, the_recipe_in_the_manual_works_however_it_is_saved)
{
    need("Debian's libzstd-dev", "test -f /usr/include/zstd.h");
    ok("sed -n '/^```json/,/^```$/{/```/d;p}' $REPOSITORY/docs/recipes.md >zstd.json; pack --recipe zstd.json -o "
       "a.tar.zst; listing a.tar.zst\n"
       "{ printf '\\xef\\xbb\\xbf\\r\\n'; sed 's/$/\\r/; s|\"include\"|\"./include/\"|' zstd.json; } >windows.json\n"
       "[ $(id_of --recipe windows.json --add zstd=/usr) = $(id_of --recipe zstd.json --add zstd=/usr/) ]\n"
       "for recipe in zstd.json $REPOSITORY/manifests/{cuda,rocm,nccl,cudnn,rccl}.json; do /usr/bin/python3 -m "
       "jsonschema -i $recipe $REPOSITORY/manifests/recipe.schema.json; done",
       "zstd 1.", "zstd/include/zstd.h", "zstd/lib/libzstd.so.1 ", "licenses/zstd/License");
    fails(2, "sed s/require/Require/ zstd.json >r.json; pack --recipe r.json",
          "\"Require\" is not a key of a recipe; did you mean \"require\"?");
    fails(2, "iconv -t utf-16 zstd.json >r.json; pack --recipe r.json", "UTF-16");
    fails(2, "printf '{\\n\"name\": \"a\",\\n}' >r.json; pack --recipe r.json", "r.json:3:1: not valid JSON");
    fails(2,
          "echo '{\"name\": \"a\", \"take\": [{\"from\": \"x\", \"to\": \"../usr\"}]}' >r.json; pack --recipe r.json",
          "stays inside");
    fails(2, "echo '{\"name\": \"a\"}' >r.json; pack --recipe r.json --add b=.", "--add a=DIR");
    fails(2, "pack --add usr=.", "the tree itself uses");
    fails(2, "pack --add 'a\"b=.'", "cannot be a name");
}
