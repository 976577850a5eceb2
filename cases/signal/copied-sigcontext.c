// A handler that has its own copy of 4.4BSD's struct sigcontext compiles anywhere, and reads the PC.
// NEEDS: signal/context-pc.c
// REQUIRES: cpu=i386
// TRAIT: a handler's third argument is not the old struct sigcontext, so its sc_pc is something else
// REASON: install the handler with SA_SIGINFO, and read the PC as `bringup facts` spells it
// FAILS-WITH: failed: the copied structure holds the PC
// REQUIRES: hook=context_pc
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"

struct old_sigcontext {
    uintptr_t gs, fs, es, ds, edi, esi, ebp, ebx, edx, ecx, eax, sc_pc;
};

static volatile uintptr_t old_way, true_pc;
static volatile char *forbidden;

static void read_true_pc(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    true_pc = context_pc(context);
    recover();
}

// With no SA_SIGINFO, some systems pass no pointer at all. A fault in here is then the answer.
static void read_old_way(int number, int cause, const struct old_sigcontext *context)
{
    static volatile int entered;
    (void)number;
    (void)cause;
    if (!entered++)
        old_way = context->sc_pc;
    recover();
}

static NOINLINE void touch(void)
{
    *forbidden = 1;
}

int main(void)
{
    forbidden = forbidden_page();
    handle_faults(read_true_pc, 0);
    expect_fault(touch);

    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = (void (*)(int))(any_function)read_old_way;
    action.sa_flags = SA_NODEFER;
    check_call(sigaction(SIGSEGV, &action, NULL) == 0, "sigaction");
    check_call(sigaction(SIGBUS, &action, NULL) == 0, "sigaction");
    expect_fault(touch);
    check_equal(old_way, true_pc, "the copied structure holds the PC");
    return 0;
}
