// A structure of two floats comes back packed into the register that a double comes back in.
// NEEDS: boot/output.c
// TRAIT: a structure of floats is returned through a hidden pointer
// REASON: pass that pointer, and read the members from memory
// FAILS-WITH: failed: no hidden pointer is written through
// TRAIT: each float of a structure is returned in a register of its own
// REASON: read one floating-point register for each member
// FAILS-WITH: failed: the second float shares the register of the first
// TRAIT: a structure of floats is returned in integer registers
// REASON: read it as you would a structure of integers
// FAILS-WITH: failed: the floats are not in integer registers
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static struct point {
    float x, y;
} decoy;

// Each call has other values, so that what an earlier one left in a register proves nothing.
static volatile union {
    struct point point;
    double real;
    uint64_t integer;
} results[] = {{{1.5f, 2.5f}}, {{3.5f, 4.5f}}, {{5.5f, 6.5f}}, {{7.5f, 8.5f}}};

// clang-format off
static struct point as_point(void) { return results[0].point; }
static double as_double(void) { return results[1].real; }
static uint64_t as_integer(void) { return results[2].integer; }
static float as_float(void) { return results[3].point.x; }
// clang-format on

static struct point point_from(any_function volatile callee)
{
    return ((struct point(*)(void))callee)();
}

int main(void)
{
    any_function volatile callee = (any_function)as_point;
    ((void (*)(void *))callee)(&decoy);
    check(decoy.y != 2.5f, "no hidden pointer is written through");

    struct point point = point_from((any_function)as_double);
    if (point.x == 3.5f && point.y == 4.5f)
        return 0;
    point = point_from((any_function)as_integer);
    check(point.x != 5.5f || point.y != 6.5f, "the floats are not in integer registers");
    check(point_from((any_function)as_float).x == 7.5f, "the first float is where a lone one is");
    check(0, "the second float shares the register of the first");
    return 1;
}
