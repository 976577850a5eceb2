// The first bit-field takes the lowest bits, where generated code tests an object header's flag.
// NEEDS: boot/output.c
// TRAIT: bit-fields are laid out from the top bit down
// REASON: use masks on both sides
// FAILS-WITH: failed: the first field is bit 0: got 0x80000000,
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static volatile union {
    struct {
        unsigned marked : 1, size : 31;
    } fields;
    uint32_t word;
} header;

int main(void)
{
    header.fields.marked = 1;
    check_equal(header.word, 1, "the first field is bit 0");
    header.fields.size = 5;
    check_equal(header.word >> 1, 5, "the second field lies above it");
    return 0;
}
