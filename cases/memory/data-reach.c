// New code is mapped near enough to the program's own data to address it relative to the PC.
// NEEDS: invoke/generated-code.c
// UNSUPPORTED: route=qemu-user || route=stand-in
// REASON: qemu maps new pages beside the program, so a kernel that puts them far away would pass
// TRAIT: new code is mapped out of reach of the program's data
// REASON: load such an address whole, or give mmap a hint and check what it returns
// FAILS-WITH: failed: the data is within reach
// REQUIRES: hook=emit_callable, hook=emit_epilogue, hook=emit_load, hook=emit_prologue
// REQUIRES: hook=emit_relative_address, hook=memory_flush, hook=memory_make_executable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>

static uintptr_t field = 42;

int main(void)
{
    struct code code;
    jit_begin(&code);
    printf("the code is at %p, and the data at %p\n", (void *)code.start, (void *)&field);
    check(emit_relative_address(&code, 0, (uintptr_t)&field), "the data is within reach");
    emit_load(&code, 0, 0, 0);
    check_equal(jit_call(jit_finish(&code, 0)), field, "the data is read");
    return 0;
}
