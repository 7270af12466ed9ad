# shellcheck shell=sh
# Read by the linker's wrappers. The tree's libraries are found as an install's are, after every other place.
case $root in '' | /*) ;; *) root=$PWD/$root ;; esac
set -- "$@" @search@

# The tree's C++ library and the like are on no LD_LIBRARY_PATH, where the machine's own programs would load them. So a
# program is told where they are. In the sandbox, where the tree is the root, there is no need.
run_path=${GPUROOT_RUN_PATH-yes} tags=--disable-new-dtags
case $root in '' | *:*) run_path='' ;; esac
consider() {
    case $1 in
    -static | -r | --relocatable | --no-dynamic-linker) run_path='' ;;
    -rpath | -rpath=* | --rpath | --rpath=* | -R* | --enable-new-dtags) tags='' ;; # the build's own kind stands
    esac
}
for argument; do
    consider "$argument"
    case $argument in
    @*) [ ! -f "${argument#@}" ] || while read -r word; do consider "$word"; done <"${argument#@}" ;;
    esac
done
# shellcheck disable=SC2086 # one word or none
[ -z "$run_path" ] || set -- "$@" $tags @run@
