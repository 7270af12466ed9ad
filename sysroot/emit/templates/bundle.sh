#!/bin/sh
# Starts the program with the libraries of this bundle, wherever it is. They are named to the loader rather than in
# LD_LIBRARY_PATH, so that they come before any RPATH and the programs that this one starts do not get them.
launcher=$0
[ ! -L "$launcher" ] || launcher=$(readlink -f "$launcher")
case $launcher in /*) ;; *) launcher=$PWD/$launcher ;; esac
bundle=${launcher%/*}/..
case $bundle in *[:\;\$]*)
    echo "$0: the loader cannot search a path with a colon, a semicolon or a dollar sign; move the bundle" >&2
    exit 126
    ;;
esac
exec @loader@ --inhibit-rpath :@inhibited@ \
    --library-path @library_path@"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
    "$bundle"/libexec/@program@ "$@"
