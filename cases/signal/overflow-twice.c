// A handler can leave the alternate stack with siglongjmp, so that a second overflow is caught too.
// NEEDS: signal/stack-overflow.c
// TRAIT: after siglongjmp, the kernel still takes the alternate stack to be in use
// REASON: the next overflow is fatal; leave such a handler by changing its context and returning
// FAILS-WITH: failed: the alternate stack is free again
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/threads.h>

static char alternate[128 * 1024];
static volatile int bottomless = 1;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    recover();
}

static NOINLINE void descend(void)
{
    volatile char frame[256];
    frame[0] = 1;
    if (bottomless)
        descend();
    (void)frame[0];
}

static void *overflow(void *unused)
{
    stack_t stack;
    memset(&stack, 0, sizeof stack);
    stack.ss_sp = alternate;
    stack.ss_size = sizeof alternate;
    check_call(sigaltstack(&stack, NULL) == 0, "sigaltstack");
    expect_fault(descend);
    check_call(sigaltstack(NULL, &stack) == 0, "sigaltstack");
    check(!(stack.ss_flags & SS_ONSTACK), "the alternate stack is free again");
    expect_fault(descend);
    return unused;
}

int main(void)
{
    handle_faults(on_fault, SA_ONSTACK);
    join_thread(start_thread_with_stack(overflow, 256 * 1024));
    return 0;
}
