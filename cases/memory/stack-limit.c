// The main stack ends where RLIMIT_STACK says, so a runtime can tell how deep it may go.
// NEEDS: signal/stack-overflow.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu makes the main stack itself, and accepts a new stack limit without applying it
// RUN: %cc %s -o %t && %run %t
#include "Inputs/guard.h"
#include <sys/resource.h>

enum { LIMIT = 1024 * 1024 };
static char alternate[128 * 1024];
static volatile uintptr_t depth;

static NOINLINE void descend(uintptr_t top)
{
    volatile char frame[256];
    frame[0] = 1;
    depth = top - (uintptr_t)frame;
    if (depth < 2 * (uintptr_t)LIMIT)
        descend(top);
    (void)frame[0];
}

int main(void)
{
    struct rlimit limit;
    check_call(getrlimit(RLIMIT_STACK, &limit) == 0, "getrlimit");
    limit.rlim_cur = LIMIT;
    check_call(setrlimit(RLIMIT_STACK, &limit) == 0, "setrlimit");

    stack_t stack;
    memset(&stack, 0, sizeof stack);
    stack.ss_sp = alternate;
    stack.ss_size = sizeof alternate;
    check_call(sigaltstack(&stack, NULL) == 0, "sigaltstack");
    handle_faults(on_fault, SA_ONSTACK);

    if (!sigsetjmp(recovery, 1))
        descend((uintptr_t)&limit);
    check(depth <= LIMIT, "the stack stops at its limit");
    check(depth > LIMIT / 2, "the stack grows to near its limit");
    return 0;
}
