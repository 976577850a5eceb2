// Finished code cannot be written, until its page is made writable again for a patch.
// NEEDS: invoke/generated-code.c
// NEEDS: signal/fault-page.c
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_prologue
// REQUIRES: hook=memory_flush, hook=memory_make_executable, hook=memory_make_writable
// REQUIRES: hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <bringup/signals.h>
#include <setjmp.h>

static sigjmp_buf recovery;

static void on_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    (void)context;
    siglongjmp(recovery, 1);
}

static int is_writable(volatile unsigned char *byte)
{
    if (sigsetjmp(recovery, 1))
        return 0;
    unsigned char same = *byte;
    *byte = same;
    return 1;
}

int main(void)
{
    struct code code;
    jit_begin(&code);
    emit_constant(&code, 0, 1);
    check_equal(jit_call(jit_finish(&code, 0)), 1, "the code runs");

    handle_faults(on_fault, 0);
    check(!is_writable(code.start), "a write to executable code faults");
    check_call(memory_make_writable(code.start, code.capacity) == 0, "memory_make_writable");
    check(is_writable(code.start), "the page is writable again");
    return 0;
}
