/* The command line, the manual, and the ways to install the program. */
#include "support/support.h"

SUITE(program);

Test(program, mistakes_get_a_suggestion)
{
    fails(2, "gpuroot biuld", "did you mean `gpuroot build`?");
    fails(2, "gpuroot build --cdua x", "did you mean --cuda?");
    fails(2, "gpuroot build --dry", "did you mean --dry-run?");
    fails(2, "gpuroot build --cuda", "--cuda needs a value");
    fails(2, "gpuroot build --cuda ''", "was given nothing");
    fails(2, "gpuroot build --link soft", "choose from copy|hard");
    fails(2, "gpuroot build --arch 90", "like sm_90");
    fails(2, "gpuroot build -j0", "a number from 1");
    fails(2, "gpuroot --json verify 2>/dev/null | jq -r .error.hint", "for example: gpuroot verify");
    fails(2, "gpuroot --version >/dev/full", "cannot write");
    prints("gpuroot --version | sed 's/[0-9]\\+/N/g'", "gpuroot N.N.N");
}

Test(program, help_man_page_and_completion_agree)
{
    ok("gpuroot help --man | groff -man -Tascii -ww -P-cbou -rLL=300n >manual 2>warnings; [ ! -s warnings ]; source "
       "<(gpuroot help --completion)\n"
       "offers() { COMP_WORDS=(gpuroot \"$@\") COMP_CWORD=$#; _gpuroot; echo \"${COMPREPLY[*]}\"; }\n"
       "for command in $(gpuroot --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\)  .*/\\1/p'); do\n"
       "    gpuroot $command --help >page; gpuroot help $command >page; grep -A9 ^Examples page | grep -q \"gpuroot "
       "$command\"; [ $(wc -L <page) -le 80 ]\n"
       "    for option in $(sed -n '/^Options/,/^$/s/^  \\(-., \\)\\?\\(--[a-z-]*\\).*/\\2/p' page); do\n"
       "        grep -qe $option manual; offers $command $option | grep -qe $option; grep -qe $option "
       "$REPOSITORY/docs/commands.md || { echo $option; false; }; done\n"
       "done; offers ver; offers export --format s",
       "verify\nspdx");
}

Test(program, progress_and_colour_are_for_terminals)
{
    ok("sample_tree s; terminal() { TERM=xterm script -qec \"stty cols 80; gpuroot $*\" /dev/null; }\n"
       "terminal build --no-host --no-smoke --add s=s >shown; grep -q 'packing .* of ' shown; pack --add s=s &>plain; "
       "not grep -E $'\\e|\\r|packing' plain\n"
       "not terminal verify x >shown; grep -q $'\\e\\\\[1;31m' shown; export NO_COLOR=1; not terminal verify x >shown; "
       "not grep $'\\e' shown");
}

Test(program, the_readmes_commands_run_as_written)
{
    need_cuda();
    ok("cp $REPOSITORY/examples/cmake/count.cu .; sed -n '/^## Use/,/^## [A-Z]/p' $REPOSITORY/README.md | sed -n "
       "'s/^\\$ //p' | sed \"s|/usr/local/cuda|$CUDA|\" >commands\n"
       "[ $(wc -l <commands) -ge 4 ]; bash -e commands; test -x count",
       "compiled, linked and loaded", "register_toolchains", "ok: all");
}

Test(program, it_installs_and_works_without_its_source)
{
    need_rocm();
    ok("mkdir source; tar -C $REPOSITORY --exclude=./build --exclude=./.git -c . | tar -x -C source; cd source\n"
       "git init -q; git add -A; git -c user.name=test -c user.email=test@test.invalid commit -qm test; make -s dist; "
       "cd ..\n"
       "tar -xf source/build/gpuroot-*.tar.gz; rm -rf source; cd gpuroot-*/\n"
       "make -s -j2 CFLAGS='-O0 -Werror' LDFLAGS=-Wl,--build-id=0xfeedf00d install deb static DESTDIR=$HERE/staged "
       "PREFIX=/opt/g >log 2>&1 || { cat log; false; }\n"
       "cp -r $HERE/staged/opt/g $HERE/installed; make -s uninstall DESTDIR=$HERE/staged PREFIX=/opt/g; [ -z \"$(find "
       "$HERE/staged -type f)\" ]\n"
       "mkdir -p ../kit/{build,scripts}; mv build/static ../kit/build; mv scripts/gpu-check ../kit/scripts; mv "
       "build/*.deb ..; cd ..; rm -r gpuroot-*/\n"
       "readelf -n installed/bin/gpuroot; dpkg-deb -x *.deb deb; dpkg-deb -f *.deb Depends; ls "
       "deb/usr/share/{man/man1,bash-completion/completions}\n"
       "opt_rocm r; deb/usr/bin/gpuroot build --rocm r --arch gfx900; installed/bin/gpuroot verify rocm-*.tar.zst",
       "Build ID: feedf00d", "libarchive", "bubblewrap", "gpuroot.1.gz", "compiled, linked and loaded", "ok: all");
    prints("mkdir root; cp kit/build/static/gpuroot root; sample_archive root/a.tar.zst; [ $(du -sm kit | cut -f1) -lt "
           "64 ]\n"
           "bwrap --clearenv --bind root / /gpuroot verify a.tar.zst >/dev/null; bwrap --clearenv --bind root / "
           "/gpuroot unpack a.tar.zst -o tree; root/tree/sample/bin/tool",
           "/tree\ntool");
    /* The GPU check, where the machine has no bubblewrap of its own, gets as far as it can without a GPU. */
    if (shell("test -e /dev/kfd") != 0)
        fails(1, "bwrap --dev-bind / / --ro-bind /dev/null /usr/bin/bwrap kit/scripts/gpu-check --rocm r --arch gfx900",
              "passed  load", "(bubblewrap)", "kernel NOT run: no AMD GPU");
}
