// A provider goes through `dtrace -h` and `dtrace -G` into a program, which has all its probes.
// NEEDS: boot/output.c
// REQUIRES: os=linux
// REASON: stapsdt notes are Linux's; the BSDs use DOF, and AIX has ProbeVue
// RUN: %S/Inputs/provider.sh %S/Inputs/vm.d %cc
// RUN: ./cc %s probes.o -o %t && %run %t
// RUN: %{bringup} probes %t --provider probes.d | FileCheck %s
// CHECK-DAG: vm:op__entry
// CHECK-DAG: vm:line
#include "probes.h"

int main(int count, char **words)
{
    VM_OP_ENTRY(words[0], count);
    VM_LINE(words[0], __LINE__);
    return 0;
}
