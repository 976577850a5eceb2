// A plain char is signed, as an interpreter assumes when it reads a backward jump from bytecode.
// NEEDS: boot/output.c
// TRAIT: plain char is unsigned
// REASON: write signed char, or build with -fsigned-char
// FAILS-WITH: failed: the jump goes backward: got 0x161,
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static const volatile char bytecode[] = "\xfd";

int main(void)
{
    check_equal(100 + bytecode[0], 97, "the jump goes backward");
    return 0;
}
