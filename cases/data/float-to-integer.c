// A double that no int can hold converts to the lowest int, so one comparison detects them all.
// NEEDS: boot/output.c
// TRAIT: an out-of-range conversion of a float saturates
// REASON: test the range, and test for NaN, before converting; C leaves the result undefined
// FAILS-WITH: failed: a double that is too high: got 0x7fffffff,
// TRAIT: an out-of-range conversion of a float gives the highest integer, whatever its sign
// REASON: test the range, and test for NaN, before converting; C leaves the result undefined
// FAILS-WITH: failed: a double that is too low: got 0x7fffffff,
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static volatile double zero;

// The compiler cannot see the value, so the answer is that of the CPU's own instruction.
static uint32_t convert(double value)
{
    volatile double hidden = value;
    volatile int32_t result = (int32_t)hidden;
    printf("%g gives %ld\n", value, (long)result);
    return (uint32_t)result;
}

int main(void)
{
    const uint32_t lowest = 0x80000000;
    check_equal(convert(-7.5), (uint32_t)-7, "a double in range is truncated");
    uint32_t low = convert(-1e10), high = convert(1e10), not_a_number = convert(zero / zero);
    check_equal(low, lowest, "a double that is too low");
    check_equal(high, lowest, "a double that is too high");
    check_equal(not_a_number, lowest, "a NaN");
    return 0;
}
