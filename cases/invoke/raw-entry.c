// A wrapper is called by the address of its code, with no function descriptor.
// NEEDS: invoke/wrapper.c
// TRAIT: a function pointer points at a descriptor, and not at code
// REASON: call generated code through a descriptor; here `mflr r0` was taken for the entry
// FAILS-WITH: SIGSEGV at 0x7c0802a[46]
// REQUIRES: hook=context_pc, hook=emit_branch_target, hook=emit_call, hook=emit_callable
// REQUIRES: hook=emit_constant, hook=emit_epilogue, hook=emit_load, hook=emit_pass
// REQUIRES: hook=emit_prologue, hook=emit_receive, hook=emit_result, hook=emit_store
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/wrapper.h"
#include <bringup/context.h>
#include <bringup/signals.h>

// On return the fault repeats, and with the handler reset it ends the program.
static void note_pc(int number, siginfo_t *info, void *context)
{
    char pc[32];
    (void)number;
    (void)info;
    snprintf(pc, sizeof pc, "0x%lx", (unsigned long)context_pc(context));
    note("pc", pc);
}

static uintptr_t method(void *self)
{
    return (uintptr_t)self;
}

int main(void)
{
    struct code code;
    void *exc = NULL;
    generate_wrapper(&code, 0);
    invoke_wrapper wrapper = (invoke_wrapper)emit_branch_target((uintptr_t)code.start);
    handle_faults(note_pc, SA_RESETHAND);
    check(wrapper(&code, NULL, &exc, (any_function)method) == (uintptr_t)&code,
          "the wrapper returns the method's result");
    return 0;
}
