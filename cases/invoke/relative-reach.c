// Generated code can form the address of any data from its own PC, however far away that data is.
// NEEDS: invoke/generated-code.c
// XFAIL: cpu=s390x && route=qemu-user
// EMULATOR-BUG: qemu=7
// REASON: the emulator's fault: qemu cuts the distance of larl, which reaches 4 GiB, to 32 bits
// FAILS-WITH: failed: the address at a distance of -2147516417:
// TRAIT: a PC-relative address reaches only part of the address space
// REASON: check the distance, and load the whole address when it does not fit
// FAILS-WITH: failed: every distance is within reach
// REQUIRES: hook=emit_callable, hook=emit_epilogue, hook=emit_prologue, hook=emit_relative_address
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_make_writable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <limits.h>

// Around a power of two, these meet the end of the reach, and the carry out of a signed low part.
static const int nudges[] = {-0x8001, -0x7ff0, -0x801, -0x800, -1, 0, 8, 0x1000};
static struct code code;

static int reaches(uintptr_t distance)
{
    char step[64];
    jit_begin_again(&code);
    uintptr_t address = code_here(&code) + distance;
    if (!emit_relative_address(&code, 0, address))
        return 0;
    snprintf(step, sizeof step, "the address at a distance of %ld", (long)distance);
    check_equal(jit_call(jit_finish(&code, 0)), address, step);
    return 1;
}

int main(void)
{
    int missed = 0;
    jit_begin(&code);
    check(reaches(0), "the code reaches itself");
    for (unsigned bit = 0; bit < sizeof(uintptr_t) * CHAR_BIT; bit++) {
        uintptr_t power = (uintptr_t)1 << bit;
        for (size_t i = 0; i < sizeof nudges / sizeof *nudges; i++) {
            int reached = reaches(power + nudges[i]) + reaches(-power + nudges[i]);
            if (reached < 2 && !missed++)
                printf("the reach ends near 2^%u bytes\n", bit);
        }
    }
    check(!missed, "every distance is within reach");
    return 0;
}
