#!/bin/sh
# hipcc over clang++, without Perl: C++ sources are compiled as HIP, and links get the HIP runtime.
rocm=${0%/*}/..
rocm=${rocm%/bin/..}

link='' inputs='' language='' chosen='' previous='' targets='' optimise=-O3
for argument; do
    shift
    case $previous in
    -o | -x | -MF | -MT | -MQ | -include | -I | -isystem | -iquote | -L | -Xlinker | -Xclang | -mllvm) kind=value ;;
    *) kind=$argument ;;
    esac
    previous=$argument
    case $kind in
    value) ;;
    --version) echo "HIP version: $("$rocm/bin/hipconfig" --version)" ;;
    -c | -S | -E | -M | -MM | -fsyntax-only | --cuda-device-only | --offload-device-only) link=no ;;
    --genco) link=no argument=--cuda-device-only ;;
    --amdgpu-target=* | --offload-arch=*)
        targets=${targets:+$targets,}${argument#*=}
        continue
        ;;
    -x*) language=given ;;
    -O*) optimise='' ;;
    -*) ;;
    *.cc | *.cpp | *.cxx | *.C | *.cu | *.hip | *.c)
        inputs=yes
        if [ -z "$language" ]; then
            case $argument in *.c) chosen=c ;; *) chosen=hip ;; esac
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

set -f
IFS=,
for target in ${targets:-${HCC_AMDGPU_TARGET:-}}; do
    set -- "--offload-arch=$target" "$@"
done
unset IFS
# shellcheck disable=SC2086 # these variables hold lists of flags
if [ -n "$inputs" ] && [ -z "$link" ]; then
    set -- "$@" --hip-link -L"$rocm/lib" -lamdhip64 ${HIPCC_LINK_FLAGS_APPEND:-}
fi
# shellcheck disable=SC2086
exec "$rocm/@llvm_home@/bin/clang++" -Qunused-arguments --rocm-path="$rocm" -isystem "$rocm/include" -D__HIP_PLATFORM_AMD__ \
    $optimise "$@" ${HIPCC_COMPILE_FLAGS_APPEND:-}
