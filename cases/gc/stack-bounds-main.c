// The main thread's stack bounds hold its outermost frame, and frames that have yet to be made.
// NEEDS: boot/threads.c
// TRAIT: libc reports only the part of the main stack that is mapped so far
// REASON: take its size from RLIMIT_STACK
// FAILS-WITH: failed: the bounds hold a frame 512 KiB further down
// REQUIRES: hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include <bringup/stack.h>

static struct stack_range stack;

// Some systems report only as much of the main stack as has been touched so far.
static NOINLINE void check_deep_frame(void)
{
    volatile char frame[512 * 1024];
    for (size_t at = sizeof frame; at > 0; at -= 1024)
        frame[at - 1] = 0;
    check(range_holds(&stack, (uintptr_t)frame), "the bounds hold a frame 512 KiB further down");
}

int main(void)
{
    char local = 0;
    check_error(stack_bounds(&stack), "stack_bounds");
    check(range_holds(&stack, (uintptr_t)&local), "the bounds hold a local of main");
    check(!range_holds(&stack, (uintptr_t)&stack), "the bounds leave out a global");
    // A collector reads up to the very end.
    (void)*(volatile char *)(stack.high - 1);
    check_deep_frame();
    return 0;
}
