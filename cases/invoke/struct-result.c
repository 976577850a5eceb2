// A large result is written through a hidden pointer, which is passed like any first argument.
// NEEDS: invoke/callback.c
// TRAIT: the hidden pointer to a result has a register of its own
// REASON: leave the declared arguments where they are
// FAILS-WITH: failed: the declared argument follows the hidden pointer
// TRAIT: the callee pops the hidden pointer to a result
// REASON: the caller must not pop it too
// FAILS-WITH: failed: the call leaves the stack pointer alone
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_pass, hook=emit_prologue, hook=emit_stack_pointer, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

// Too large for any ABI's result registers.
static struct row {
    uintptr_t cells[12];
} result;

static struct row method(uintptr_t seed)
{
    check_equal(seed, 42, "the declared argument follows the hidden pointer");
    struct row row = {{0}};
    row.cells[11] = seed;
    return row;
}

static void compare(uintptr_t after, uintptr_t before)
{
    check_equal(after, before, "the call leaves the stack pointer alone");
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_stack_pointer(&code, 2);
    emit_constant(&code, 0, (uintptr_t)&result);
    emit_constant(&code, 1, 42);
    emit_pass(&code, 0, 0);
    emit_pass(&code, 1, 1);
    emit_constant(&code, 0, (uintptr_t)method);
    emit_call(&code, 0);
    emit_stack_pointer(&code, 3);
    emit_pass(&code, 0, 3);
    emit_pass(&code, 1, 2);
    emit_constant(&code, 0, (uintptr_t)compare);
    emit_call(&code, 0);
    jit_call(jit_finish(&code, 0));
    check_equal(result.cells[11], 42, "the result is written through the hidden pointer");
    return 0;
}
