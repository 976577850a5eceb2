// The hook that finds a thread's stack. A target names its file with `stack =`.
//
//   int stack_bounds(struct stack_range *range)
//       fills in the calling thread's stack, for the main thread too; returns 0 or an error number
#ifndef BRINGUP_STACK_H
#define BRINGUP_STACK_H

#include <bringup/case.h>

struct stack_range {
    uintptr_t low;  // the stack grows down towards this address
    uintptr_t high; // one past its last byte
};

static inline int range_holds(const struct stack_range *range, uintptr_t address)
{
    return range->low <= address && address < range->high;
}

#ifdef BRINGUP_STACK_FILE
#include BRINGUP_STACK_FILE
#endif

#endif
