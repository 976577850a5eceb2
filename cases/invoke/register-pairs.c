// A 64-bit argument takes the very next words, even when an odd number of words comes before it.
// NEEDS: boot/output.c
// TRAIT: a 64-bit argument starts at an even word
// REASON: leave a register unused before it
// FAILS-WITH: failed: the 64-bit argument arrives
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

typedef void (*wrapper_view)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
static const uint64_t offset = 0x1122334455667788;

static void method(uintptr_t file, uint64_t position, uintptr_t whence)
{
    check_equal(file, 3, "the word before it arrives");
    check(position == offset, "the 64-bit argument arrives");
    check_equal(whence, 2, "the word after it arrives");
}

int main(void)
{
    uintptr_t words[5] = {3};
    size_t next = 1;
    memcpy(&words[next], &offset, sizeof offset);
    next += sizeof offset / sizeof *words;
    words[next] = 2;

    any_function volatile callee = (any_function)method;
    ((wrapper_view)callee)(words[0], words[1], words[2], words[3], words[4]);
    return 0;
}
