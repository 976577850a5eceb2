// A Thumb wrapper is called from, and calls, C that is compiled for either instruction set.
// NEEDS: invoke/wrapper.c
// REQUIRES: thumb
// REASON: only 32-bit ARM has a Thumb state
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_load, hook=emit_pass, hook=emit_prologue, hook=emit_receive, hook=emit_result
// REQUIRES: hook=emit_store, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc -mthumb %s -o %t.thumb && %run %t.thumb thumb
// RUN: %cc -marm %s -o %t.arm && %run %t.arm arm
#include "Inputs/wrapper.h"

static uintptr_t method(void *self)
{
    return (uintptr_t)self + 1;
}

int main(int argc, char **argv)
{
    any_function volatile callee = (any_function)method;
    struct code code;
    void *exc = NULL;
    check(argc == 2, "the instruction set is named");
    check_equal((uintptr_t)callee & 1, strcmp(argv[1], "thumb") == 0, "the method's Thumb bit");

    invoke_wrapper wrapper = generate_wrapper(&code, 0);
    check_equal((uintptr_t)wrapper & 1, 1, "the wrapper's Thumb bit");
    check_equal(wrapper(&code, NULL, &exc, callee), (uintptr_t)&code + 1, "the method's result");
    return 0;
}
