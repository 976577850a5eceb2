// A thread's stack bounds leave out its guard page, so a collector can read all that they hold.
// NEEDS: gc/stack-bounds-thread.c
// REQUIRES: hook=stack_bounds
// RUN: %cc %s -o %t && %run %t
#include <bringup/signals.h>
#include <bringup/stack.h>
#include <bringup/threads.h>

static volatile char sink;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    check(0, "every page inside the bounds can be read");
}

static void *scan(void *unused)
{
    struct stack_range stack = {0, 0};
    check_error(stack_bounds(&stack), "stack_bounds");
    for (uintptr_t at = stack.low; at < stack.high; at += 1024)
        sink = *(volatile char *)at;
    return unused;
}

int main(void)
{
    handle_faults(on_fault, 0);
    join_thread(start_thread_with_stack(scan, 256 * 1024));
    return 0;
}
