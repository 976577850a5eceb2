// An indirect call may land on any instruction, even where the system guards branch targets.
// NEEDS: invoke/generated-code.c
// NEEDS: boot/signal.c
// UNSUPPORTED: route=stand-in
// REASON: needs an AIX host: the kernel decides how code is guarded
// TRAIT: an indirect branch into guarded code must land on a landing pad
// REASON: start each function, and each target of a computed jump, with one, such as `bti`
// FAILS-WITH: failed: code with no landing pad is entered
// REQUIRES: hook=emit_callable, hook=emit_constant, hook=emit_epilogue, hook=emit_landing_pad
// REQUIRES: hook=emit_prologue, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include <bringup/jit.h>
#include <bringup/signals.h>
#include <setjmp.h>

static sigjmp_buf refusal;

static void on_refusal(int number, siginfo_t *info, void *context)
{
    (void)info;
    (void)context;
    siglongjmp(refusal, number);
}

static int is_entered(int has_pad)
{
    struct code code;
    jit_begin(&code);
    code.size = 0;
    if (has_pad)
        emit_landing_pad(&code);
    emit_prologue(&code);
    emit_constant(&code, 0, 42);
    any_function volatile function = jit_finish(&code, 0);
#ifdef PROT_BTI // The loader asks for this on each file that was built with landing pads.
    if (mprotect(code.start, code.capacity, PROT_READ | PROT_EXEC | PROT_BTI) != 0) {
        check_call(errno == EINVAL, "mprotect with PROT_BTI");
        unsupported("this CPU or kernel has no PROT_BTI, which later ones have");
    }
#endif
    if (sigsetjmp(refusal, 1))
        return 0;
    check_equal(jit_call(function), 42, "the constant comes back");
    return 1;
}

int main(void)
{
    handle_signal(SIGILL, on_refusal, 0);
    handle_faults(on_refusal, 0);
    check(is_entered(1), "code with a landing pad is entered");
    check(is_entered(0), "code with no landing pad is entered");
    return 0;
}
