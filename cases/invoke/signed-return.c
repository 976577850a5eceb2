// A return address lies on the stack as a plain address, so a stack walk can look it up.
// NEEDS: boot/output.c
// TRAIT: hardened code signs the return addresses that it saves
// REASON: strip the signature before you use one, and sign one that you write
// FAILS-WITH: failed: the saved return address has no signature
// REQUIRES: hook=emit_signing_attribute
// RUN: %cc %s -o %t && %run %t
#include <bringup/emitter.h>

// One frame will not do: its signature can be zero by chance, or it can be in a register window.
enum { FRAMES = 64 };
static volatile uintptr_t return_address, stack_top, found;

static NOINLINE void walk(void)
{
    volatile uintptr_t here = 0;
    for (uintptr_t at = (uintptr_t)&here; at < stack_top; at += sizeof at) {
        uintptr_t word = *(volatile uintptr_t *)at;
        if ((uint32_t)word != (uint32_t)return_address)
            continue;
        check_equal(word, return_address, "the saved return address has no signature");
        found++;
    }
}

static void (*volatile descend)(int);

static emit_signing_attribute() void method(int depth)
{
    return_address = (uintptr_t)__builtin_return_address(0);
    if (depth < FRAMES)
        descend(depth + 1);
    else
        walk();
    check(found >= FRAMES / 2, "the return addresses are on the stack");
}

int main(void)
{
    volatile uintptr_t top = 0;
    stack_top = (uintptr_t)&top;
    descend = method;
    descend(0);
    return 0;
}
