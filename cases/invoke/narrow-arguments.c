// Narrow integers that are passed on the stack arrive when each is widened to a whole word.
// NEEDS: boot/output.c
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

typedef intptr_t word;
typedef void (*wrapper_view)(word, word, word, word, word, word, word, word, word, word, word);

// No ABI here has more than eight argument registers.
static void method(word a, word b, word c, word d, word e, word f, word g, word h, int8_t byte,
                   int16_t half, uint8_t flag)
{
    check_equal(a + b + c + d + e + f + g + h, 36, "the eight words arrive");
    check_equal(byte, -2, "a signed byte arrives on the stack");
    check_equal(half, -300, "a signed half-word arrives on the stack");
    check_equal(flag, 200, "an unsigned byte arrives on the stack");
}

static word slot_of_byte(int8_t value)
{
    return value;
}

int main(void)
{
    any_function volatile callee = (any_function)method;
    ((wrapper_view)callee)(1, 2, 3, 4, 5, 6, 7, 8, slot_of_byte(-2), -300, 200);
    return 0;
}
