// After code is rewritten in place and flushed, the new instructions run and not the cached ones.
// NEEDS: invoke/generated-code.c
// UNSUPPORTED: route=qemu-user || route=stand-in || route=vm
// REASON: qemu notices writes to code by itself, so a missing instruction-cache flush would pass
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_make_writable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

int main(void)
{
    struct code code;
    jit_begin(&code);
    for (uintptr_t version = 1; version <= 200; version++) {
        emit_constant(&code, 0, version);
        check_equal(jit_call(jit_finish(&code, 0)), version, "the newest code runs");
        jit_begin_again(&code);
    }
    return 0;
}
