// A constant is loaded exactly on both sides of each boundary at which an immediate may carry.
// NEEDS: invoke/generated-code.c
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=emit_store, hook=memory_flush, hook=memory_make_executable
// REQUIRES: hook=memory_make_writable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <limits.h>

enum { COUNT = 8 };
static struct code code;
static volatile uintptr_t loaded[COUNT];

// A run of ones, such as 0x7ffff800, carries all the way up when its low part is taken as signed.
static void check_around(uintptr_t high, uintptr_t low)
{
    uintptr_t run = high - low, pair = high | low;
    const uintptr_t values[COUNT] = {run, ~run, run - 1, -run, pair, ~pair, pair - 1, -pair};
    jit_begin_again(&code);
    emit_constant(&code, 0, (uintptr_t)loaded);
    for (int i = 0; i < COUNT; i++) {
        emit_constant(&code, 1, values[i]);
        emit_store(&code, 1, 0, i * (int)sizeof *loaded);
    }
    jit_call(jit_finish(&code, 0));
    for (int i = 0; i < COUNT; i++)
        check_equal(loaded[i], values[i], "the constant is loaded");
}

int main(void)
{
    jit_begin(&code);
    for (unsigned high = 0; high < sizeof(uintptr_t) * CHAR_BIT; high++)
        for (unsigned low = 0; low <= high; low++)
            check_around((uintptr_t)1 << high, (uintptr_t)1 << low);
    return 0;
}
