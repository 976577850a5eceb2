#!/bin/sh
# usage: go.sh GOROOT CACHES [NAME=VALUE]... ARGUMENT...
# Runs the go command of that tree with those settings, and with none of the user's own.
set -eu
root=$1 caches=$2
shift 2

# Go takes a released compiler's version for its identity, and would reuse what it made before an edit.
tools=$(cksum "$root"/pkg/tool/*/compile "$root"/pkg/tool/*/asm | cksum | cut -d' ' -f1)
if [ ! -d "$caches/$tools" ]; then
    mkdir -p "$caches/$tools"
    find "$caches" -mindepth 1 -maxdepth 1 -mtime +2 -exec rm -rf {} +
fi
touch "$caches/$tools"

unset GOAMD64 GOARM GOARM64 GO386 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOEXPERIMENT GOFLAGS GOGC GODEBUG
export GOROOT="$root" GOCACHE="$caches/$tools" GOPATH="$caches/$tools/path" GOENV=off GOPROXY=off \
    GOTOOLCHAIN=local GOTELEMETRY=off CGO_ENABLED=0 CGO_CFLAGS='-g -O0'
while case $1 in [A-Z]*=*) true ;; *) false ;; esac; do
    export "${1?}"
    shift
done
exec "$root/bin/go" "$@"
