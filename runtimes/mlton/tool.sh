#!/bin/sh
# usage: tool.sh PREFIX mlton|mlprof [ARG...]
# Runs one of MLton's programs from an install prefix or a build tree, or else from PATH.
set -eu
prefix=$1 tool=$2
shift 2
for program in "$prefix/bin/$tool" "$prefix/build/bin/$tool"; do
    [ ! -x "$program" ] || exec "$program" "$@"
done
exec "$tool" "$@"
