// Integer division by zero raises SIGFPE, so a runtime may leave out its test of the divisor.
// NEEDS: boot/signal.c
// TRAIT: division by zero does not trap
// REASON: generated code must test for zero itself
// FAILS-WITH: failed: division by zero raises SIGFPE
// XFAIL: route=qemu-user && cpu={{mipsel|sparc64}}
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: the CPU traps, but qemu, unlike Linux, sends no SIGFPE
// FAILS-WITH: ^SIGTRAP|^Unhandled trap: 0x28
// RUN: %cc %s -o %t && %run %t
#include "Inputs/divide.h"

int main(void)
{
    dividend = 42;
    divisor = 7;
    check(!division_traps() && quotient == 6, "an ordinary division gives its quotient");
    divisor = 0;
    check(division_traps(), "division by zero raises SIGFPE");
    return 0;
}
