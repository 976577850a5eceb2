// A probe's _ENABLED() test is false until a tracer attaches, and true while it watches that probe.
// NEEDS: probes/provider.c
// UNSUPPORTED: route=ssh, route=vm
// REASON: firing a probe needs gdbserver on the host; use `bringup probes --fire` there
// RUN: %S/Inputs/provider.sh %S/Inputs/vm.d %cc
// RUN: ./cc %s probes.o -o %t && %run %t | FileCheck %s --check-prefix=ALONE
// RUN: %{bringup} probes %t --fire --probe line 2>&1 | FileCheck %s --check-prefix=TRACED
// ALONE: line 0, op 0
// TRACED: line 1, op 0
#include "probes.h"

#include <stdio.h>

int main(void)
{
    printf("line %d, op %d\n", !!VM_LINE_ENABLED(), !!VM_OP_ENTRY_ENABLED());
    VM_LINE("main", 1);
    VM_OP_ENTRY("halt", 0);
    return 0;
}
