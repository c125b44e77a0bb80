#!/bin/sh
# Usage: prerequisites.sh [build] [test] [package]
#
# Installs with apt what those goals need and this machine lacks, and says so. Where it cannot, or
# with INSTALL_MISSING=no, it names what is missing and leaves the last word to CMake, which may
# know of other prefixes.
set -u

missing=""

lack() {
    case "$missing " in
    *" $1 "*) ;;
    *) missing="$missing $1" ;;
    esac
}

# need_command PACKAGE COMMAND
need_command() {
    command -v "$2" >/dev/null || lack "$1"
}

# need_header PACKAGE HEADER...: any one of the headers will do.
need_header() {
    package=$1
    shift
    for header; do
        echo "#include <$header>" | ${CC:-cc} -E -x c - >/dev/null 2>&1 && return
    done
    lack "$package"
}

for goal; do
    if [ "$goal" = build ]; then
        need_command cmake cmake
        [ -n "${CC:-}" ] || need_command gcc cc
        [ -n "${CXX:-}" ] || need_command g++ c++
        need_header libc6-dev stdio.h
        need_header libgraphblas-dev GraphBLAS.h suitesparse/GraphBLAS.h
        need_header libxxhash-dev xxhash.h
        need_header zlib1g-dev zlib.h
        continue
    fi
    if command -v dpkg >/dev/null; then
        need_command dpkg-dev dpkg-shlibdeps
        need_command file file
    fi
    if [ "$goal" = test ]; then
        need_header libcmocka-dev cmocka.h
        need_command python3 python3
        need_command pkg-config pkg-config
        need_command git git
    fi
done
[ -n "$missing" ] || exit 0

sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
if [ "${INSTALL_MISSING:-yes}" = yes ] && command -v apt-get >/dev/null &&
    command -v "${sudo:-apt-get}" >/dev/null; then
    echo "megagrb: installing what is missing with ${sudo:+sudo }apt-get:$missing"
    # One unreachable repository fails the update, though the packages may be in another.
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # a list of names
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        $missing && exit 0
fi
echo "megagrb: please install these (Debian's names; docs/install.md has others):$missing" >&2
