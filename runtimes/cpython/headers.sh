#!/bin/sh
# usage: headers.sh ROOT
# Gathers the headers of the CPython at ROOT, a prefix or a build tree, as links in ./headers.
set -eu
root=$1
mkdir -p headers
for file in "$root"/include/python3*/* "$root"/Include/* "$root"/pyconfig.h \
    "$root"/include/*/python3*/pyconfig.h; do
    [ ! -e "$file" ] || ln -sfn "$file" headers/
done
