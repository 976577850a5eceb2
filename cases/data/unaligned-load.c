// A 32-bit operand can be loaded straight from any offset in a stream of bytecode.
// NEEDS: boot/output.c
// TRAIT: an unaligned load traps
// REASON: copy the operand with memcpy
// FAILS-WITH: ^SIGBUS
// XFAIL: cpu=mipsel && route=qemu-user
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: Linux on MIPS completes an unaligned load, and qemu does not
// FAILS-WITH: ^SIGBUS
// RUN: %cc %s -o %t && %run %t
#include <bringup/case.h>

static uint32_t stream[2] = {0x11223344, 0x55667788};

int main(void)
{
    for (size_t offset = 0; offset < sizeof *stream; offset++) {
        // Were the address known, the compiler would load it a byte at a time.
        void *volatile address = (char *)stream + offset;
        uint32_t expected;
        memcpy(&expected, (char *)stream + offset, sizeof expected);
        check_equal(*(volatile uint32_t *)address, expected, "the load gives the bytes there");
    }
    return 0;
}
