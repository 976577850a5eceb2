// A call through a descriptor gives the callee its own TOC, and the caller's is back afterwards.
// NEEDS: invoke/callback.c
// REQUIRES: descriptors
// REASON: this ABI has no function descriptors
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_prologue, hook=emit_store, hook=emit_toc, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

static uintptr_t caller_toc[1], callee_toc[1];
static volatile uintptr_t seen_by_callee;

static any_function with_toc(struct code *code, any_function function, uintptr_t *toc)
{
    ((volatile uintptr_t *)code->descriptor)[1] = (uintptr_t)toc;
    return function;
}

int main(void)
{
    static struct code caller, callee;
    jit_begin(&callee);
    emit_toc(&callee, 0);
    emit_constant(&callee, 1, (uintptr_t)&seen_by_callee);
    emit_store(&callee, 0, 1, 0);
    any_function inner = with_toc(&callee, jit_finish(&callee, 0), callee_toc);

    jit_begin(&caller);
    emit_constant(&caller, 0, (uintptr_t)inner);
    emit_call(&caller, 0);
    emit_toc(&caller, 0);
    any_function volatile outer = with_toc(&caller, jit_finish(&caller, 0), caller_toc);

    uintptr_t after_call = jit_call(outer);
    check_equal(seen_by_callee, (uintptr_t)callee_toc, "the callee gets its descriptor's TOC");
    check_equal(after_call, (uintptr_t)caller_toc, "the caller's TOC is restored");
    return 0;
}
