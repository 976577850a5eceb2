#!/bin/sh
# Fills zig's caches in the current folder. Its first link of each kind builds NetBSD's start files
# and library stubs, which cells running side by side would otherwise each wait for.
set -eu
cc=$(dirname "$0")/cc.sh
echo 'int main(void) { return 0; }' >warm.c
"$cc" "$PWD" -O1 -g -pthread warm.c -lm -o warm
"$cc" "$PWD" -O1 -g -pthread -shared -fPIC warm.c -lm -o warm.so
