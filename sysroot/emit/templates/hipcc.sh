#!/bin/sh
# hipcc over clang++, without Perl: C++ sources are compiled as HIP, and links get the HIP runtime.
rocm=${0%/*}/..
rocm=${rocm%/bin/..}

link='' inputs='' language='' chosen='' previous='' targets='' hip='' rdc='' optimise=-O3
inline='-mllvm -amdgpu-early-inline-all=true -mllvm -amdgpu-function-calls=false'
for argument; do
    shift
    case $previous in
    -[oxDUILlBTuze] | -M[FTQJ] | -include | -include-pch | -imacros | -isystem | -iquote | -idirafter | -isysroot) kind=value ;;
    -X* | -mllvm | -target | -rpath | --param | --sysroot | --config | -resource-dir) kind=value ;;
    *) kind=$argument ;;
    esac
    [ "$previous$argument" != -xhip ] || hip=yes
    previous=$argument
    [ "$kind" != value ] || previous=''
    case $kind in
    value) ;;
    --version) echo "HIP version: $("$rocm/bin/hipconfig" --version)" ;;
    -c | -S | -E | -M | -MM | -fsyntax-only | --cuda-device-only | --offload-device-only) link=no ;;
    --genco) link=no argument=--cuda-device-only ;;
    -fgpu-rdc) rdc=yes ;;
    --amdgpu-target=* | --offload-arch=* | --cuda-gpu-arch=*)
        targets=${targets:+$targets,}${argument#*=}
        continue
        ;;
    --hipcc-func-supp)
        inline=''
        continue
        ;;
    --hipcc-no-func-supp) continue ;;
    -xhip) language=given hip=yes ;;
    -x*) language=given ;;
    -O0) optimise='' inline='' ;;
    -O*) optimise='' ;;
    -*) ;;
    *.cc | *.cpp | *.cxx | *.C | *.cu | *.hip | *.c)
        inputs=yes
        if [ -z "$language" ]; then
            case $argument in *.c) chosen=c ;; *) chosen=hip hip=yes ;; esac
            set -- "$@" -x "$chosen"
        fi
        ;;
    *)
        inputs=yes
        [ -z "$chosen" ] || set -- "$@" -x none
        chosen=''
        ;;
    esac
    set -- "$@" "$argument"
done

# The enumerator is Python, which a sandbox lacks, so the list that it would read first is read here.
list_targets() {
    list=${ROCM_TARGET_LST:-$rocm/bin/target.lst}
    if [ -f "$list" ]; then
        while read -r line || [ -n "$line" ]; do
            printf '%s\n' "${line%%[!0-9A-Za-z]*}"
        done <"$list"
    else
        "$rocm/bin/rocm_agent_enumerator" -t GPU 2>/dev/null
    fi
}

set -f
IFS=',
'
targets=${targets:-${HCC_AMDGPU_TARGET:-}}
if [ -z "$targets" ] && [ -n "$hip$rdc" ]; then
    for target in $(list_targets); do
        case $target in gfx000) ;; gfx*) targets=$targets,$target ;; esac
    done
fi
for target in $targets; do
    case $target in '' | gfx000) ;; *) set -- "--offload-arch=$target" "$@" ;; esac
done
unset IFS
case " $* ${HIPCC_COMPILE_FLAGS_APPEND:-}" in *' --offload-arch='* | *' @'*) targets=named ;; esac
if [ -z "$hip" ]; then
    inline=''
elif [ -z "$targets" ]; then
    echo 'hipcc: warning: no GPU was named or found, so this is built for the old one that clang assumes;' \
        'pass --offload-arch, or set HCC_AMDGPU_TARGET' >&2
fi
# shellcheck disable=SC2086 # these variables hold lists of flags
if [ -n "$inputs" ] && [ -z "$link" ]; then
    set -- "$@" --hip-link -L"$rocm/lib" -lamdhip64 ${HIPCC_LINK_FLAGS_APPEND:-}
fi
# shellcheck disable=SC2086
exec "$rocm/@llvm_home@/bin/clang++" -Qunused-arguments --rocm-path="$rocm" -isystem "$rocm/include" -D__HIP_PLATFORM_AMD__ \
    $optimise $inline "$@" ${HIPCC_COMPILE_FLAGS_APPEND:-}
