// A handler that changes the context's PC returns there, as when a fault becomes an exception.
// NEEDS: signal/context-pc.c
// REQUIRES: hook=context_set_pc, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_load, hook=emit_prologue, hook=memory_flush, hook=memory_make_executable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/jit.h>

enum { BEFORE_FAULT = 1, AFTER_FAULT = 2 };
static volatile uintptr_t catch_block;
static volatile sig_atomic_t faults;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    check(++faults == 1, "the fault does not repeat after context_set_pc");
    context_set_pc(context, catch_block);
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, BEFORE_FAULT);
    emit_constant(&code, 1, (uintptr_t)forbidden_page());
    emit_load(&code, 1, 1, 0);
    emit_constant(&code, 0, AFTER_FAULT);
    catch_block = code_here(&code);

    handle_faults(on_fault, 0);
    uintptr_t result = jit_call(jit_finish(&code, 0));
    check_equal(faults, 1, "the load faults");
    check_equal(result, BEFORE_FAULT, "the code between the fault and the new PC is skipped");
    return 0;
}
