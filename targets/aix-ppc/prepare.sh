#!/bin/sh
# Builds the loader, and the lists that cc.sh reads, in the current folder.
set -eu
here=$(dirname "$0")

sed '/^#/d' "$here/aix-only.txt" >aix-only.words

# The headers are the one home of AIX's constants; the loader sees them with a prefix.
cat "$here"/include/*.h "$here"/include/sys/*.h |
    sed -n 's/^#define \([A-Z0-9_]* [0-9][0-9a-fx]*\)$/#define AIX_\1/p' >aix-constants.h

# AIX's time_t and off_t have 32 bits, and from Debian 13 on this compiler's default is 64.
powerpc-linux-gnu-gcc -std=gnu11 -D_GNU_SOURCE -U_TIME_BITS -U_FILE_OFFSET_BITS \
    -O1 -g -Wall -Wextra ${WERROR:+"$WERROR"} \
    -static -fno-pie -no-pie -pthread -I. -I"$here/../../platform/memory" \
    "$here"/loader/*.c "$here"/loader/*.S -lm -o loader
qemu-ppc -cpu 7400 ./loader --list-imports >imports
