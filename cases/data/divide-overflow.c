// Dividing the lowest integer by -1 raises no signal that could be taken for a zero divisor.
// NEEDS: boot/signal.c
// TRAIT: the divide instruction traps on overflow too
// REASON: test for a divisor of -1 first
// FAILS-WITH: failed: the overflowing division does not trap
// RUN: %cc %s -o %t && %run %t
#include "Inputs/divide.h"

int main(void)
{
    dividend = INT32_MIN;
    divisor = -1;
    check(!division_traps(), "the overflowing division does not trap");
    printf("the quotient is %ld\n", (long)quotient);
    return 0;
}
