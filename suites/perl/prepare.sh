#!/bin/sh
# usage: prepare.sh ROOT BINARY SUITE
# Makes the copy of t/ look as it does in a build tree of the perl at ROOT, a build tree or a prefix.
set -eu
root=$1 binary=$2 source=$3/..
mkdir ../lib ../regen
rm -f perl
[ ! -f "$binary" ] || cp -L "$binary" perl
for file in MANIFEST regen/keywords.pl regen/opcodes; do
    [ ! -f "$source/$file" ] || cp "$source/$file" "../$file"
done
if [ -f "$root/perl.h" ]; then
    cp -RL "$root/lib/." ../lib
    exit
fi
for folder in "$root"/share/perl/5.*.* "$root"/lib/*/perl/5.*.* "$root"/lib/perl5/5.* \
    "$root"/lib/perl5/5.*/*-*; do
    [ ! -d "$folder" ] || cp -RL "$folder/." ../lib
done
