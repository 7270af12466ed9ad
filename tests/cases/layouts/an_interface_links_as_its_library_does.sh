#!/usr/bin/env bash
# Versions, data, aliases and calls back into the program, with each linker; and no name for a loader to find.
. "${0%/*}/../../support/case.sh"

need_rocm # for its lld
mkdir -p p/lib
cat >big.c <<'END'
char bulk[5000000] = {1};
_Alignas(64) int counter = 40;
extern int counter_too __attribute__((weak, alias("counter")));
__thread int own = 1;
int from_program(void);
int before(void) { return 1; }
int after(void) { return from_program() + ++counter; }
__asm__(".symver before, value@V1\n.symver after, value@@V2");
END
echo 'V1 { global: value; counter; counter_too; own; local: *; }; V2 { global: value; } V1;' >big.map
gcc -shared -fPIC big.c -Wl,-soname,libbig.so.1,--version-script=big.map -o p/lib/libbig.so.1.2
library p/lib/libplain.so libplain.so
head -c 5M /dev/zero >p/lib/libbig.a
head -c 5M /dev/zero >p/lib/libunrelated.a
lay_out <<'END'
link p/lib/libbig.so.1 -> libbig.so.1.2
link p/lib/libbig.so -> libbig.so.1
dir q/lib
library q/lib/libuser.so.1 libuser.so.1 libbig.so.1
dir r/lib
library r/lib/libsmall.so.1 libsmall.so.1
END
ok pack --add p=p --add q=q --add r=r --link-only --dir tree
says 'leaves out the static forms' libbig.a
listing tree p/lib/ | is 'libbig.so libbig.so.1.2 libunrelated.a stubs/libbig.so.1.ifso stubs/libplain.so stubs/libplain.so.ifso'
listing tree q/lib/ | is 'libuser.so stubs/libuser.so.1.ifso'
listing tree r/lib/ | has libsmall.so.1
stat -c %s tree/p/lib/stubs/libbig.so.1.ifso | at_most 9999

cat >main.c <<'END'
#include <stdio.h>
extern int counter_too, value(void);
extern __thread int own;
int from_program(void) { return own; }
int main(void) { int got = value(); printf("%d %d %d\n", got, counter_too, (int)((long)&counter_too % 64)); }
END
imports() { readelf -W --dyn-syms "$1" | awk '{ print $4, $8 }' | sort; }
for linker in bfd gold lld; do
    gcc -fuse-ld=$linker -B/usr/lib/llvm-15/bin main.c -Lp/lib -lbig -o real
    gcc -fuse-ld=$linker -B/usr/lib/llvm-15/bin main.c -Ltree/p/lib -lbig -o linked
    imports linked | is "$(imports real)"
    LD_LIBRARY_PATH=tree/p/lib:tree/p/lib/stubs:p/lib ./linked | is '42 41 0'
done

sed /^int.from_program/d main.c >incomplete.c
exits 1 gcc incomplete.c -Ltree/p/lib -lbig
says 'undefined reference' from_program

mkdir misused
cp tree/p/lib/stubs/libbig.so.1.ifso misused/libbig.so.1
exits 127 env LD_LIBRARY_PATH=misused ./linked
says 'no loadable segments'
