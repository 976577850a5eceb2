// Probes in a libtool convenience library reach the shared library that is made from it.
// NEEDS: probes/provider.c
// RUN: %S/Inputs/provider.sh %S/Inputs/vm.d %cc
// RUN: sed 's|^CC=.*|CC=./cc|' "$(command -v libtool)" > libtool
// RUN: bash libtool --tag=CC --mode=compile ./cc -shared -c %s -o vm.lo
// RUN: bash libtool --tag=CC --mode=link ./cc vm.lo -o libconvenience.la
// RUN: bash libtool --tag=CC --mode=link ./cc libconvenience.la -Wl,probes.o -rpath /lib -o libvm.la
// RUN: %{bringup} probes .libs/libvm.so .libs/libconvenience.a --provider probes.d
#include "probes.h"

void interpret(const char *file, int line);

void interpret(const char *file, int line)
{
    VM_LINE(file, line);
    VM_OP_ENTRY("nop", 0);
}
