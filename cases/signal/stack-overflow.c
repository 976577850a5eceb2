// A thread that overflows its stack is caught on the alternate stack, and carries on.
// NEEDS: signal/fault-page.c
// NEEDS: boot/threads.c
// RUN: %cc %s -o %t && %run %t
#include "Inputs/fault.h"
#include <bringup/threads.h>

enum { STACK_SIZE = 256 * 1024 };
static char alternate[128 * 1024];
static volatile uintptr_t handler_frame, depth;
static volatile int bottomless = 1;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)info;
    (void)context;
    handler_frame = (uintptr_t)&number;
    recover();
}

static NOINLINE void descend(void)
{
    volatile char frame[256];
    frame[0] = 1;
    depth += sizeof frame;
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
    return unused;
}

int main(void)
{
    handle_faults(on_fault, SA_ONSTACK);
    join_thread(start_thread_with_stack(overflow, STACK_SIZE));
    check(depth > STACK_SIZE / 8, "the fault comes only when the stack is used up");
    check(handler_frame - (uintptr_t)alternate < sizeof alternate,
          "the handler runs on the alternate stack");
    return 0;
}
