// Code in a page that was not made executable faults, so a missing mprotect cannot go unnoticed.
// NEEDS: invoke/generated-code.c
// NEEDS: signal/fault-page.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel decides what may be executable
// UNSUPPORTED: route=vm && cpu=i386 && os=linux
// REASON: under qemu-system 7.2, a 32-bit x86 guest runs any page, though its kernel has NX on
// TRAIT: code in a data page runs
// REASON: a missing mprotect goes unnoticed here, so test your JIT on another target too
// FAILS-WITH: failed: a call into a data page faults
// REQUIRES: hook=emit_callable, hook=emit_epilogue, hook=emit_prologue, hook=memory_flush
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/guard.h"
#include <bringup/jit.h>

static struct code code;

int main(void)
{
    jit_begin(&code);
    emit_epilogue(&code, 0);
    memory_flush(code.start, code.capacity);
    handle_faults(on_fault, 0);
    if (sigsetjmp(recovery, 1))
        return 0;
    jit_call(emit_callable(&code));
    check(0, "a call into a data page faults");
    return 1;
}
