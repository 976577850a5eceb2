#!/bin/bash
# usage: compile.sh OUTPUT WORD... -- GO-COMMAND...
# A word is a source, a setting such as GOARM=6, an object of C's, or a flag for the compiler. With
# -bare, the program has no debugging information. +FILE is a source from another folder.
set -euo pipefail
output=$1
shift
sources=() settings=() objects=() flags=() build=() stranger='' is_bare=
while [ "$1" != -- ]; do
    case $1 in
    +*) stranger=${1#+} ;;
    *.go) sources+=("$1") ;;
    *.o) objects+=("$1") ;;
    [A-Z]*=*) settings+=("$1") ;;
    -bare) is_bare=yes ;;
    *) flags+=("$1") ;;
    esac
    shift
done
shift

# An event's failure is traced to its line.
if [ -n "$is_bare" ] && [ -z "$stranger" ]; then
    flags+=(-dwarf=false) build+=(-ldflags=-w)
fi
if grep -q '^import "C"' "${sources[@]}"; then
    # cgo first links a program's C alone, without the objects.
    settings+=(CGO_ENABLED=1 "CGO_LDFLAGS=-Wl,--unresolved-symbols=ignore-in-object-files")
    build=("-ldflags=-linkmode=external '-extldflags=${objects[*]} -Wl,--unresolved-symbols=report-all'")
fi
if [ -n "$stranger" ]; then
    sources+=("$(dirname "${sources[0]}")/bringup-event.go")
    quoted() { realpath -sm -- "$1" | sed 's/[\\"]/\\&/g; s/.*/"&"/'; }
    echo "{\"Replace\": {$(quoted "${sources[-1]}"): $(quoted "$stranger")}}" >"$output.overlay"
    build+=(-overlay "$output.overlay")
fi
"$@" GO111MODULE=off "${settings[@]}" build "-gcflags=${flags[*]}" "${build[@]}" -o "$output" "${sources[@]}" 2>&1 |
    sed '/^# command-line-arguments$/d' >&2
if cmp -sn7 "$output" <(echo '!<arch>'); then
    echo "${sources[0]} is a library; give it \`package main\` and a function main" >&2
    exit 1
fi
