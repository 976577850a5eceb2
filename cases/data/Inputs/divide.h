// Integer division as generated code does it: with no test of the operands first.
#ifndef DIVIDE_H
#define DIVIDE_H

#include <bringup/signals.h>
#include <setjmp.h>

static sigjmp_buf recovery;
static volatile int32_t dividend, divisor, quotient;

static inline void on_trap(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    siglongjmp(recovery, 1);
}

// Divides the globals, which the compiler cannot see through, and says whether SIGFPE came.
static inline int division_traps(void)
{
    handle_signal(SIGFPE, on_trap, 0);
    if (sigsetjmp(recovery, 1))
        return 1;
    quotient = dividend / divisor; // NOLINT(clang-analyzer-core.DivideZero)
    return 0;
}

#endif
