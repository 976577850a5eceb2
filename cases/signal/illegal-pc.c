// After SIGILL the context's PC is the illegal instruction, so a table of traps can be searched.
// NEEDS: signal/context-pc.c
// TRAIT: after SIGILL the PC is past the instruction
// REASON: take the instruction's address from si_addr, and do not step over it again to resume
// FAILS-WITH: failed: the PC has not moved on
// REQUIRES: hook=context_pc, hook=emit_callable, hook=emit_epilogue, hook=emit_illegal
// REQUIRES: hook=emit_prologue, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/jit.h>

static volatile uintptr_t pc, address;

static void on_illegal(int number, siginfo_t *info, void *context)
{
    (void)number;
    pc = context_pc(context);
    address = (uintptr_t)info->si_addr;
    recover();
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    uintptr_t trap = code_here(&code);
    emit_illegal(&code);
    uintptr_t next = code_here(&code);

    handle_signal(SIGILL, on_illegal, 0);
    expect_fault(jit_finish(&code, 0));
    if (pc == next)
        check_equal(address, trap, "si_addr is the illegal instruction");
    check(pc != next, "the PC has not moved on");
    check_equal(pc, trap, "context_pc is the illegal instruction");
    return 0;
}
