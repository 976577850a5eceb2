// A 32-bit argument arrives when the wrapper extends it to a word according to its own sign.
// NEEDS: boot/output.c
// TRAIT: every 32-bit argument is sign-extended, even an unsigned one
// REASON: widen unsigned arguments by their top bit
// FAILS-WITH: failed: an unsigned argument with its top bit set arrives
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static volatile int32_t negative = -5;
static volatile uint32_t large = 0x80000005;

// The compiler may compare whole registers here, trusting the caller to have extended them.
static void method(int32_t first, uint32_t second)
{
    volatile int64_t widened = first;
    check(widened == negative, "a negative argument arrives");
    check(second == large, "an unsigned argument with its top bit set arrives");
}

int main(void)
{
    any_function volatile callee = (any_function)method;
    ((void (*)(intptr_t, uintptr_t))callee)(negative, large);
    return 0;
}
