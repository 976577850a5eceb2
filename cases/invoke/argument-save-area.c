// Generated code leaves room in its frame for a callee that spills its register arguments there.
// NEEDS: invoke/callee-saved.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_pass, hook=emit_prologue, hook=emit_register_count, hook=emit_store
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <stdarg.h>

enum { MOST_REGISTERS = 32, MARK = 0x5100 };
static uintptr_t kept[MOST_REGISTERS];

// A list that escapes makes the compiler spill every argument register.
static void spill(const char *format, ...)
{
    char text[8];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
}

int main(void)
{
    struct code inner, outer;
    int count = emit_register_count();
    check(count <= MOST_REGISTERS, "the registers fit the table");
    jit_begin(&inner);
    emit_constant(&inner, 0, (uintptr_t) "text");
    emit_pass(&inner, 0, 0);
    emit_constant(&inner, 0, (uintptr_t)spill);
    emit_call(&inner, 0);

    // The inner frame holds these marks while the callee runs.
    jit_begin(&outer);
    for (int i = 1; i < count; i++)
        emit_constant(&outer, i, MARK + i);
    emit_constant(&outer, 0, (uintptr_t)jit_finish(&inner, 0));
    emit_call(&outer, 0);
    emit_constant(&outer, 0, (uintptr_t)kept);
    for (int i = 1; i < count; i++)
        emit_store(&outer, i, 0, i * (int)sizeof *kept);
    jit_call(jit_finish(&outer, 0));
    for (int i = 1; i < count; i++)
        check_equal(kept[i], MARK + i, "a saved register outlives the callee's spill");
    return 0;
}
