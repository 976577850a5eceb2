// A wrapper (this, params, exc, method) unpacks the arguments, calls, and reports what is thrown.
// NEEDS: invoke/callback.c
// REQUIRES: hook=emit_call, hook=emit_callable, hook=emit_constant, hook=emit_epilogue
// REQUIRES: hook=emit_load, hook=emit_pass, hook=emit_prologue, hook=emit_receive, hook=emit_result
// REQUIRES: hook=emit_store, hook=memory_flush, hook=memory_make_executable, hook=memory_map
// RUN: %cc %s -o %t && %run %t
#include "Inputs/wrapper.h"

static char object, exception;

static uintptr_t digits(void *self, uintptr_t first, uintptr_t second, uintptr_t third)
{
    check_equal((uintptr_t)self, (uintptr_t)&object, "the method gets this");
    return first << 8 | second << 4 | third;
}

static uintptr_t thrower(void *self)
{
    pending_exception = &exception;
    return (uintptr_t)self;
}

int main(void)
{
    uintptr_t values[] = {1, 2, 3};
    void *params[] = {&values[0], &values[1], &values[2]};
    void *exc = &object;
    struct code code;

    invoke_wrapper wrapper = generate_wrapper(&code, 3);
    check_equal(wrapper(&object, params, &exc, (any_function)digits), 0x123,
                "the method gets its parameters in order");
    check(exc == NULL, "exc is cleared when nothing is thrown");

    wrapper = generate_wrapper(&code, 0);
    wrapper(&object, NULL, &exc, (any_function)thrower);
    check(exc == &exception, "exc holds what was thrown");
    return 0;
}
