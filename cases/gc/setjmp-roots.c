// setjmp copies each callee-saved register unchanged, so a collector finds its own roots with it.
// NEEDS: invoke/callback.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the stand-in has its own setjmp
// TRAIT: a jmp_buf does not show every callee-saved register
// REASON: find roots with getcontext or __builtin_unwind_init, and flush any register windows
// FAILS-WITH: failed: the jmp_buf holds the root in register [0-9]+,
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_pass, hook=emit_prologue, hook=emit_register_count, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <setjmp.h>

enum { ROOT = 0x5eed100 };
static union {
    jmp_buf buffer;
    uintptr_t words[sizeof(jmp_buf) / (sizeof(uintptr_t))];
} saved;

// Generated code makes the call, because C might first move the root to its own frame.
static int finds_root_in(int holder)
{
    struct code code;
    int spare = holder == 0;
    jit_begin(&code);
    // The others are cleared, since C may have left a copy of the root in one.
    for (int i = 0; i < emit_register_count(); i++)
        emit_constant(&code, i, i == holder ? (uintptr_t)ROOT + holder : 0);
    emit_constant(&code, spare, (uintptr_t)&saved);
    emit_pass(&code, 0, spare);
    emit_constant(&code, spare, (uintptr_t)_setjmp);
    emit_call(&code, spare);
    jit_call(jit_finish(&code, 0));
    for (size_t i = 0; i < sizeof saved.words / sizeof *saved.words; i++)
        if (saved.words[i] == (uintptr_t)ROOT + holder)
            return 1;
    return 0;
}

int main(void)
{
    for (int holder = 0; holder < emit_register_count(); holder++) {
        char step[80];
        snprintf(step, sizeof step, "the jmp_buf holds the root in register %d, unchanged", holder);
        check(finds_root_in(holder), step);
    }
    return 0;
}
