#!/usr/bin/env bash
# In real fish, tcsh, Lmod and Environment Modules, for a path that each must quote. A module also unloads.
. "${0%/*}/../../support/case.sh"

need_tools modules
need 'fish, tcsh and Lmod' ls /usr/bin/{fish,tcsh} /usr/share/lmod/lmod/init/bash
lay_out <<<'cuda c'
tree="$HERE/it's{a}[tree]!"
pack -q --cuda c --dir "$tree" >/dev/null
export XLA_FLAGS=--earlier NCCL_HOME=/stale
shown='^(PATH|LD_LIBRARY_PATH|CUDA_HOME|GPUROOT|XLA_FLAGS|NCCL_HOME)='
PATH=$SCRATCH/bin:/usr/bin
unset LD_LIBRARY_PATH
before=$(env | grep -E "$shown" | sort)
expected=$(eval "$(gpuroot env "$tree")" && env | grep -E "$shown" | sort)
has "CUDA_HOME=$tree/cuda" ' --earlier' <<<"$expected"
lacks NCCL_HOME <<<"$expected"

mkdir lua tcl
for dialect in fish csh; do gpuroot env "$tree" --format $dialect >lines.$dialect; done
gpuroot env "$tree" --format lua >lua/gpu.lua
gpuroot env "$tree" --format tcl >tcl/gpu
fish --no-config -c 'source lines.fish; env' | grep -E "$shown" | sort | is "$expected"
tcsh -f -c 'source lines.csh; env' | grep -E "$shown" | sort | is "$expected"

# with_modules COMMAND DIRECTORY: prints the environment after loading, and leaves that after unloading in a file.
with_modules() {
    # shellcheck disable=SC2016 # for the inner shell
    MODULEPATH=$PWD/$2 bash -ec 'eval "$("$0" bash load gpu)"; env; eval "$("$0" bash unload gpu)"; env >unloaded' "$1" |
        grep -E "$shown" | sort
}
with_modules /usr/share/lmod/lmod/libexec/lmod lua | is "$expected"
grep -E "$shown" unloaded | sort | is "$before"
with_modules "$(find "$TOOLS/modules" -type f -name modulecmd.tcl)" tcl | is "$expected"
grep -E "$shown" unloaded | sort | is "$(grep -v NCCL_HOME <<<"$before")"
