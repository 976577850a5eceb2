// Integers and doubles take registers independently, so a wrapper may sort its arguments by kind.
// NEEDS: boot/output.c
// TRAIT: an argument's place depends on all those before it
// REASON: pass arguments in their declared order
// FAILS-WITH: failed: the integer after a double arrives
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

typedef void (*wrapper_view)(intptr_t, intptr_t, intptr_t, intptr_t, double, double);

static void method(intptr_t first, double second, intptr_t third, double fourth)
{
    check_equal(first, 11, "the first integer arrives");
    check_equal(third, 33, "the integer after a double arrives");
    check(second == 2.5 && fourth == 4.5, "the doubles arrive");
}

int main(void)
{
    any_function volatile callee = (any_function)method;
    ((wrapper_view)callee)(11, 33, 0, 0, 2.5, 4.5);
    return 0;
}
