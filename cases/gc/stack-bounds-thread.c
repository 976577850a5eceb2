// Another thread's stack bounds are its own, and about the size that was asked for.
// NEEDS: boot/threads.c
// REQUIRES: hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include <bringup/stack.h>
#include <bringup/threads.h>

enum { STACK_SIZE = 1024 * 1024 };
static volatile uintptr_t local_of_main;

static void *check_own_stack(void *unused)
{
    struct stack_range stack = {0, 0};
    check_error(stack_bounds(&stack), "stack_bounds");
    check(range_holds(&stack, (uintptr_t)&stack), "the bounds hold a local of the thread");
    check(!range_holds(&stack, local_of_main), "the bounds leave out the main thread's stack");
    check(stack.high - stack.low > STACK_SIZE / 2, "the stack is not far smaller than asked");
    check((stack.high - stack.low) / 2 < STACK_SIZE, "the stack is not far larger than asked");
    // A collector reads up to the very end.
    (void)*(volatile char *)(stack.high - 1);
    return unused;
}

int main(void)
{
    char local = 0;
    local_of_main = (uintptr_t)&local;
    join_thread(start_thread_with_stack(check_own_stack, STACK_SIZE));
    local_of_main = 0;
    return 0;
}
