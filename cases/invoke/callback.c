// Generated code calls into C and into libc, and C finds its own globals when it does.
// NEEDS: invoke/generated-code.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_pass, hook=emit_prologue, hook=emit_result, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

static volatile uintptr_t calls;

static const char *greeting(void)
{
    calls++;
    return "hello";
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, (uintptr_t)greeting);
    emit_call(&code, 0);
    emit_result(&code, 1);
    emit_pass(&code, 0, 1);
    emit_constant(&code, 0, (uintptr_t)strlen);
    emit_call(&code, 0);
    emit_result(&code, 0);
    check_equal(jit_call(jit_finish(&code, 0)), 5, "strlen(greeting())");
    check_equal(calls, 1, "the callback counts its call in a global");
    return 0;
}
