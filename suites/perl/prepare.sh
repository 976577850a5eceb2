#!/bin/sh
# usage: prepare.sh ROOT
# Copies the library of the perl at ROOT, a build tree or a prefix, to ../lib.
set -eu
root=$1
mkdir ../lib
if [ -f "$root/perl.h" ]; then
    cp -RL "$root/lib/." ../lib
    exit
fi
for folder in "$root"/share/perl/5.*.* "$root"/lib/*/perl/5.*.* "$root"/lib/perl5/5.* \
    "$root"/lib/perl5/5.*/*-*; do
    [ ! -d "$folder" ] || cp -RL "$folder/." ../lib
done
