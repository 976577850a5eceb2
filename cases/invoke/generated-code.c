// Code written at run time can be called from C, and returns a constant as wide as a pointer.
// NEEDS: boot/output.c
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

int main(void)
{
    // A set top bit in each 16-bit piece exposes an immediate that is sign-extended.
    const uintptr_t constant = (uintptr_t)0xfedcba9889abcdefULL;
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, constant);
    check_equal(jit_call(jit_finish(&code, 0)), constant, "the constant comes back");
    return 0;
}
