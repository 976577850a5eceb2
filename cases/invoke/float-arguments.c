// Generated code passes doubles where C expects them, and a double result survives its epilogue.
// NEEDS: invoke/callback.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_pass_double, hook=emit_prologue, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

static const double arguments[] = {7.5, 0.25};

static double subtract(double first, double second)
{
    check(first == arguments[0], "the first double arrives");
    check(second == arguments[1], "the second double arrives");
    return first - second;
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, (uintptr_t)arguments);
    emit_constant(&code, 1, (uintptr_t)subtract);
    emit_pass_double(&code, 0, 0, 0);
    emit_pass_double(&code, 1, 0, sizeof(double));
    emit_call(&code, 1);
    double (*generated)(void) = (double (*)(void))jit_finish(&code, 0);
    check(generated() == 7.25, "the double result comes back");
    return 0;
}
