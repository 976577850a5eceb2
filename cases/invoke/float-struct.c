// A structure of two doubles is passed as its two members would be.
// NEEDS: boot/output.c
// TRAIT: a structure of reals does not go in floating-point registers
// REASON: pass it in integer registers, or as the address of a copy, as the ABI says
// FAILS-WITH: failed: the members arrive
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

struct point {
    double x, y;
};

static void method(struct point point)
{
    check(point.x == 1.5 && point.y == -2.25, "the members arrive");
}

int main(void)
{
    // An ABI that expects an address finds this one, and so fails the check without a crash.
    static struct point decoy;
    any_function volatile callee = (any_function)method;
    ((void (*)(double, double, void *))callee)(1.5, -2.25, &decoy);
    return 0;
}
