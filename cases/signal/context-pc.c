// The PC in a signal context is the address of the very instruction that faulted.
// NEEDS: signal/fault-page.c
// NEEDS: invoke/generated-code.c
// REQUIRES: hook=context_pc, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_load, hook=emit_prologue, hook=memory_flush, hook=memory_make_executable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/jit.h>

static volatile uintptr_t reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    reported = context_pc(context);
    recover();
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, (uintptr_t)forbidden_page());
    uintptr_t load = code_here(&code);
    emit_load(&code, 0, 0, 0);

    handle_faults(on_fault, 0);
    expect_fault(jit_finish(&code, 0));
    check_equal(reported, load, "context_pc is the faulting load");
    return 0;
}
