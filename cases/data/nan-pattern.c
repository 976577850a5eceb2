// The NaN that arithmetic makes has an empty payload, so no NaN-boxed value can be mistaken for it.
// NEEDS: boot/output.c
// TRAIT: the CPU's own NaN has a payload
// REASON: replace it before boxing a result
// FAILS-WITH: failed: the NaN's payload is empty
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static volatile double zero;

int main(void)
{
    const uint64_t payload = ((uint64_t)1 << 51) - 1;
    double result = zero / zero;
    uint64_t bits;
    memcpy(&bits, &result, sizeof bits);
    printf("0/0 is 0x%016llx\n", (unsigned long long)bits);
    check(result != result, "0/0 is a NaN");
    check((bits & payload) == 0, "the NaN's payload is empty");
    return 0;
}
