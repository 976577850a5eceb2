// A narrow value can be read from the start of the wider slot that it was stored in.
// NEEDS: boot/output.c
// TRAIT: it is big-endian
// REASON: load a whole slot and convert it, since the low bytes are at its end
// FAILS-WITH: failed: the slot starts with its low half: got 0x0,
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static volatile union {
    uint64_t whole;
    uint32_t halves[2];
    uint8_t bytes[8];
} slot;

int main(void)
{
    slot.whole = 0x11223344;
    check_equal(slot.halves[0], 0x11223344, "the slot starts with its low half");
    check_equal(slot.bytes[0], 0x44, "the slot starts with its low byte");
    return 0;
}
