#!/bin/sh
# usage: provider.sh PROVIDER.d COMPILER...
# Leaves here what a runtime's build makes of a provider: probes.h and probes.o, with ./cc, which is
# the compiler as one word, and sys/sdt.h, which suits every CPU though Debian files it under one.
set -eu
provider=$1
shift

header=$(find /usr/include -maxdepth 3 -path '*/sys/sdt.h' | head -n 1)
if [ -z "$header" ] || ! command -v dtrace >/dev/null || ! command -v libtool >/dev/null; then
    echo "unsupported needs systemtap's dtrace and libtool; run \`bringup setup\`" >>"$BRINGUP_NOTES"
    exit 1
fi
mkdir sys
cp "$header" "${header%.h}-config.h" sys

{
    printf '#!/bin/sh\nexec'
    for word; do
        printf " '%s'" "$(printf %s "$word" | sed "s/'/'\\\\''/g")"
    done
    printf ' -I. "$@"\n'
} >cc
chmod +x cc

cp "$provider" probes.d
dtrace -h -s probes.d -o probes.h
CC=./cc dtrace -G -s probes.d -o probes.o
