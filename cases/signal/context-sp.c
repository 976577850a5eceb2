// The SP in a signal context is the stack pointer that the faulting code had.
// NEEDS: signal/fault-page.c
// NEEDS: invoke/generated-code.c
// REQUIRES: hook=context_sp, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_load, hook=emit_prologue, hook=emit_register_count, hook=emit_stack_pointer
// REQUIRES: hook=emit_store, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/jit.h>

static volatile uintptr_t actual, reported;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    reported = context_sp(context);
    recover();
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_stack_pointer(&code, 0);
    emit_constant(&code, 1, (uintptr_t)&actual);
    emit_store(&code, 0, 1, 0);
    // No other register may keep the answer, or a hook that reads that one would pass.
    for (int i = 0; i < emit_register_count(); i++)
        emit_constant(&code, i, 0);
    emit_constant(&code, 0, (uintptr_t)forbidden_page());
    emit_load(&code, 0, 0, 0);

    handle_faults(on_fault, 0);
    expect_fault(jit_finish(&code, 0));
    check((uintptr_t)&code - actual < 65536, "emit_stack_pointer is just below main's frame");
    check_equal(reported, actual, "context_sp is the stack pointer at the fault");
    return 0;
}
