// A stack overflow arrives as SIGSEGV, and not as SIGBUS, with an address next to the last frame.
// NEEDS: signal/stack-overflow.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel chooses the signal
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/threads.h>

enum { STACK_SIZE = 256 * 1024, NEAR = 64 * 1024 };
static char alternate[128 * 1024];
static volatile uintptr_t last_frame, reported;
static volatile sig_atomic_t arrived;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)context;
    arrived = number;
    reported = (uintptr_t)info->si_addr;
    recover();
}

static NOINLINE void descend(void)
{
    volatile char frame[256];
    frame[0] = 1;
    last_frame = (uintptr_t)frame;
    if (!arrived)
        descend();
    (void)frame[0];
    last_frame = 0;
}

static void *overflow(void *unused)
{
    stack_t stack = {.ss_sp = alternate, .ss_size = sizeof alternate};
    check_call(sigaltstack(&stack, NULL) == 0, "sigaltstack");
    expect_fault(descend);
    return unused;
}

int main(void)
{
    handle_faults(on_fault, SA_ONSTACK);
    join_thread(start_thread_with_stack(overflow, STACK_SIZE));
    check(arrived == SIGSEGV, "the overflow is a SIGSEGV, not a SIGBUS");
    check(reported + NEAR > last_frame && reported < last_frame + NEAR,
          "si_addr is next to the last frame");
    return 0;
}
