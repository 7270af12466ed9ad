# shellcheck shell=sh disable=SC2154 # read by link-flags.sh, which has $root
# GNU ld looks for what a shared library needs along -rpath and along that library's own run path, but it puts the
# sysroot before each absolute directory. This finds those directories, to be given again as -rpath-link.
newline='
'
directories='' names='' files='' run_paths='' previous=''

# Takes each of the linker's arguments in turn.
note_for_needs() {
    case $previous in
    -L | --library-path) word=-L$1 ;;
    -l | --library) word=-l$1 ;;
    -rpath | --rpath | -R) word=-R$1 ;;
    -o | -h | -soname | -plugin | -dynamic-linker) word='' ;;
    *) word=$1 ;;
    esac
    previous=$1
    case $word in
    --library-path=*) word=-L${word#*=} ;;
    --library=*) word=-l${word#*=} ;;
    esac
    case $word in
    -L"$root"/* | "$root"/*) ;;
    -L?*) directories=$directories${word#-L}$newline ;;
    -l:*) names=$names${word#-l:}$newline ;;
    -l?*) names=${names}lib${word#-l}.so$newline ;;
    -R?*) run_paths=$run_paths:${word#-R} ;;
    -rpath=* | --rpath=*) run_paths=$run_paths:${word#*=} ;;
    -*) ;;
    /*.so | /*.so.*) files=$files$word$newline ;;
    *.so | *.so.*) files=$files./$word$newline ;;
    esac
}

offer_directory() {
    case $found: in *:"$1":*) return ;; esac
    # The machine's glibc would not match the tree's.
    [ -e "$1/libc.so.6" ] || found=$found:$1
}

# The loader lists what a library needs, directly or not, and runs none of it.
follow_library() {
    search=$run_paths${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    for line in $(LD_TRACE_LOADED_OBJECTS=1 "$root"/@loader@ --inhibit-cache --library-path "${search#:}" "$1" 2>/dev/null); do
        path=${line#* => }
        case $path in "$line") ;; /*) offer_directory "${path%/*}" ;; esac
    done
}

follow_name() {
    for directory in $directories; do
        if [ -f "$directory/$1" ]; then
            follow_library "$directory/$1"
            return
        fi
    done
}

# Sets $needs_path to the directories, with colons between them.
find_needs_path() {
    found='' usual_separators=$IFS
    set -f
    IFS=:
    for directory in $run_paths; do
        case $directory in /*) offer_directory "$directory" ;; esac
    done
    IFS=$newline
    for file in $files; do follow_library "$file"; done
    for name in $names; do follow_name "$name"; done
    IFS=$usual_separators
    set +f
    # shellcheck disable=SC2034 # for link-flags.sh
    needs_path=${found#:}
}
