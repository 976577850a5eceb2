// A variadic function gets its double when it is called as a fixed one, as a naive FFI calls it.
// NEEDS: boot/output.c
// TRAIT: a double does not reach a variadic function through a fixed prototype
// REASON: give variadic calls a signature of their own
// FAILS-WITH: failed: the double arrives through a fixed prototype
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>
#include <stdarg.h>

static volatile double received;

static int receive(int no_double, ...)
{
    va_list arguments;
    va_start(arguments, no_double);
    if (!no_double)
        received = va_arg(arguments, double);
    va_end(arguments);
    return 0;
}

static int (*volatile variadic)(int, ...) = receive;

int main(void)
{
    variadic(0, 0.25);
    check(received == 0.25, "the double arrives through the variadic prototype");

    int (*fixed)(int, double) = (int (*)(int, double))(any_function)variadic;
    // The inner call leaves "no floating-point arguments" behind, where chance might leave either.
    fixed(variadic(1, 0, 0, 0), 7.5);
    check(received == 7.5, "the double arrives through a fixed prototype");
    return 0;
}
