// A thread that is started with no attributes has 512 KiB of stack for the runtime's recursion.
// NEEDS: gc/stack-bounds-thread.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in's default stack size is glibc's
// TRAIT: a thread's default stack is small
// REASON: ask for a size with pthread_attr_setstacksize
// FAILS-WITH: failed: the thread has 512 KiB of stack left
// REQUIRES: hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include <bringup/stack.h>
#include <bringup/threads.h>

static void *measure(void *unused)
{
    struct stack_range stack = {0, 0};
    check_error(stack_bounds(&stack), "stack_bounds");
    unsigned long kibibytes = ((uintptr_t)&stack - stack.low) / 1024;
    printf("%lu KiB are left\n", kibibytes);
    check(kibibytes >= 512, "the thread has 512 KiB of stack left");
    return unused;
}

int main(void)
{
    join_thread(start_thread(measure, NULL));
    return 0;
}
