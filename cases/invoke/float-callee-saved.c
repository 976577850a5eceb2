// Generated code may use every floating-point register without saving it for its caller.
// NEEDS: invoke/generated-code.c
// TRAIT: some floating-point registers are callee-saved
// REASON: save those that you use, and restore them too when you unwind or switch stacks
// FAILS-WITH: failed: the caller's doubles survive
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_double_count, hook=emit_epilogue
// REQUIRES: hook=emit_load_double, hook=emit_prologue, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc -O2 %s -o %t && %run %t
#include <bringup/jit.h>

static const double scratch = -1;
static volatile double kept = 2.5;

// Once optimised, this has a double in each callee-saved register; no ABI has more than 18.
static NOINLINE int doubles_survive(any_function callee)
{
    double a = kept, b = kept, c = kept, d = kept, e = kept, f = kept, g = kept, h = kept, i = kept;
    double j = kept, k = kept, l = kept, m = kept, n = kept, o = kept, p = kept, q = kept, r = kept;
    callee();
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r == 18 * kept;
}

int main(void)
{
    struct code code;
    int spoilt = 0;
    jit_begin(&code);
    check(doubles_survive(jit_finish(&code, 0)), "code that loads no double spoils none");
    for (int number = 0; number < emit_double_count(); number++) {
        jit_begin(&code);
        emit_constant(&code, 0, (uintptr_t)&scratch);
        emit_load_double(&code, number, 0, 0);
        if (!doubles_survive(jit_finish(&code, 0))) {
            printf("the emitter's floating-point register %d is callee-saved\n", number);
            spoilt++;
        }
    }
    check(!spoilt, "the caller's doubles survive");
    return 0;
}
