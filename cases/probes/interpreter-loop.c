// An interpreter's loop fires a probe for each op and each new line, with the right arguments.
// NEEDS: probes/semaphore.c
// UNSUPPORTED: cpu=mipsel, cpu=riscv64, cpu=sparc64
// REASON: gdb 13 sees a probe fire on this CPU, and cannot read its arguments
// RUN: %S/Inputs/provider.sh %S/Inputs/vm.d %cc
// RUN: ./cc %s probes.o -o %t
// RUN: %{bringup} probes %t --provider probes.d --fire | FileCheck %s
// CHECK: fired vm:line("sum.vm", 1)
// CHECK-NEXT: fired vm:op__entry("add", 40)
// CHECK-NEXT: fired vm:op__entry("add", -3)
// CHECK-NEXT: fired vm:line("sum.vm", 2)
// CHECK-NEXT: fired vm:op__entry("multiply", 2)
// CHECK: the program ended: exit status 74{{$}}
#include "probes.h"

static const volatile struct {
    const char *name;
    int operand, line;
} program[] = {{"add", 40, 1}, {"add", -3, 1}, {"multiply", 2, 2}, {0, 0, 0}};

int main(void)
{
    int result = 0, line = 0;
    for (int at = 0; program[at].name; at++) {
        const char *name = program[at].name;
        int operand = program[at].operand;
        if (program[at].line != line) {
            line = program[at].line;
            VM_LINE("sum.vm", line);
        }
        if (VM_OP_ENTRY_ENABLED())
            VM_OP_ENTRY(name, operand);
        result = *name == 'a' ? result + operand : result * operand;
    }
    return result;
}
