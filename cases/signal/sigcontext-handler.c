// An old BSD handler, installed without SA_SIGINFO, reads the PC from a struct sigcontext.
// NEEDS: signal/context-pc.c
// TRAIT: struct sigcontext has been withdrawn
// REASON: use SA_SIGINFO, and read the PC as `bringup facts` spells it
// FAILS-WITH: (incomplete|undefined) .*struct sigcontext
// TRAIT: a handler gets no struct sigcontext as its third argument
// REASON: use SA_SIGINFO and ucontext_t
// FAILS-WITH: failed: the sigcontext holds the PC|^SIGSEGV|^SIGBUS
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_load
// REQUIRES: hook=emit_prologue, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/jit.h>

struct sigcontext;
static volatile uintptr_t reported;

static void on_fault(int number, int cause, struct sigcontext *context)
{
    (void)number;
    (void)cause;
#ifdef CONTEXT_SIGCONTEXT_PC
    reported = (uintptr_t)CONTEXT_SIGCONTEXT_PC(context);
#else
    (void)context;
    unsupported("define CONTEXT_SIGCONTEXT_PC in the target's context file");
#endif
    recover();
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, (uintptr_t)forbidden_page());
    uintptr_t load = code_here(&code);
    emit_load(&code, 0, 0, 0);

    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = (void (*)(int))(any_function)on_fault;
    check_call(sigaction(SIGSEGV, &action, NULL) == 0, "sigaction");
    check_call(sigaction(SIGBUS, &action, NULL) == 0, "sigaction");
    expect_fault(jit_finish(&code, 0));
    check_equal(reported, load, "the sigcontext holds the PC");
    return 0;
}
