# shellcheck shell=sh
# Read by the linker's wrappers. The tree's libraries are found as an install's are, after every other place.
case $root in '' | /*) ;; *) root=$PWD/$root ;; esac
set -- "$@" @search@
# shellcheck source=link-needs.sh
. "$root/gpuroot/link-needs.sh"

# The tree's C++ library and the like are on no LD_LIBRARY_PATH, where the machine's own programs would load them. So a
# program is told where they are. In the sandbox, where the tree is the root, there is no need.
run_path=${GPUROOT_RUN_PATH-yes} tags=--disable-new-dtags
case $root in '' | *:*) run_path='' ;; esac
consider() {
    note_for_needs "$1"
    case $1 in
    -static | -r | --relocatable | --no-dynamic-linker) run_path='' ;;
    -rpath | -rpath=* | --rpath | --rpath=* | -R* | --enable-new-dtags) tags='' ;; # the build's own kind stands
    esac
}
for argument; do
    consider "$argument"
    # shellcheck disable=SC2162 # a compiler escapes these words with backslashes
    case $argument in
    @*) [ ! -f "${argument#@}" ] || while read line; do consider "$line"; done <"${argument#@}" ;;
    esac
done
needs_path=''
[ -z "$root" ] || find_needs_path
[ -z "$needs_path" ] || set -- "$@" -rpath-link "$needs_path"
# shellcheck disable=SC2086 # one word or none
[ -z "$run_path" ] || set -- "$@" $tags @run@
