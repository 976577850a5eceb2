// C that is called from generated code finds the stack aligned as its compiler assumes.
// NEEDS: invoke/callback.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_prologue, hook=emit_result, hook=memory_flush, hook=memory_make_executable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

union widest {
    long double real;
    long long integer;
    void *pointer;
};

struct padded {
    char first;
    union widest second;
};

static uintptr_t misalignment(void)
{
    union widest local;
    // Without volatile, the compiler works out the answer from its own assumption.
    volatile uintptr_t address = (uintptr_t)&local;
    return address % offsetof(struct padded, second);
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, (uintptr_t)misalignment);
    emit_call(&code, 0);
    emit_result(&code, 0);
    check_equal(jit_call(jit_finish(&code, 0)), 0, "the callee's widest local is aligned");
    return 0;
}
