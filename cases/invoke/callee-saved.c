// Each callee-saved register keeps its value across C and across generated code that uses them all.
// NEEDS: invoke/callback.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_prologue, hook=emit_register_count, hook=memory_flush
// REQUIRES: hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

static char text[64];

static void use_libc(void)
{
    snprintf(text, sizeof text, "%d %s", 1, "register");
}

static any_function generate_clobberer(struct code *code)
{
    jit_begin(code);
    for (int i = 0; i < emit_register_count(); i++)
        emit_constant(code, i, 0xbad);
    return jit_finish(code, 0);
}

static void check_kept(int kept, any_function callee, const char *callee_name)
{
    int other = (kept + 1) % emit_register_count();
    char step[64];
    struct code code;
    jit_begin(&code);
    emit_constant(&code, kept, 0x600d);
    emit_constant(&code, other, (uintptr_t)callee);
    emit_call(&code, other);
    snprintf(step, sizeof step, "register %d survives %s", kept, callee_name);
    check_equal(jit_call(jit_finish(&code, kept)), 0x600d, step);
}

int main(void)
{
    struct code code;
    any_function clobberer = generate_clobberer(&code);
    for (int i = 0; i < emit_register_count(); i++) {
        check_kept(i, use_libc, "C");
        check_kept(i, clobberer, "generated code");
    }
    return 0;
}
