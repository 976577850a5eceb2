// An 8-byte member is aligned to 8 bytes, as a runtime assumes when it lays out a C structure.
// NEEDS: boot/output.c
// TRAIT: 8-byte members are aligned to 4
// REASON: take offsets from the target's compiler
// FAILS-WITH: failed: the offset of a 64-bit integer after an int: got 0x4,
// TRAIT: a double that is not the first member is aligned to 4
// REASON: take offsets from the target's compiler
// FAILS-WITH: failed: the offset of a double after an int: got 0x4,
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

struct with_integer {
    int32_t tag;
    int64_t value;
};

struct with_double {
    int32_t tag;
    double value;
};

int main(void)
{
    check_equal(offsetof(struct with_integer, value), 8,
                "the offset of a 64-bit integer after an int");
    check_equal(offsetof(struct with_double, value), 8, "the offset of a double after an int");
    return 0;
}
