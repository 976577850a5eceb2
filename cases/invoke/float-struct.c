// A structure of two doubles is passed as its two members would be.
// NEEDS: boot/output.c
// XFAIL: cpu={{ppc64|mipsel}} || os=aix
// REASON: a structure goes in integer registers, whatever its members are
// FAILS-WITH: failed: the members arrive
// XFAIL: cpu=s390x || (cpu=ppc && os=linux)
// REASON: this structure is passed as the address of a copy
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
