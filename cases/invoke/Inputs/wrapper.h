// A runtime-invoke wrapper: the generated function through which a runtime calls any method.
#ifndef WRAPPER_H
#define WRAPPER_H

#include <bringup/jit.h>

// Calls method(self, *params[0], ...), stores what it threw in *exc, and returns its result.
typedef uintptr_t (*invoke_wrapper)(void *self, void **params, void **exc, any_function method);

// A method throws by leaving its exception here.
static void *volatile pending_exception;

// Generates the wrapper for methods that take `this` and up to three words.
static inline invoke_wrapper generate_wrapper(struct code *code, int parameter_count)
{
    enum { VALUE, PARAMS, EXC, METHOD, EXCEPTION = PARAMS };
    jit_begin(code);
    emit_receive(code, VALUE, 0);
    emit_receive(code, PARAMS, 1);
    emit_receive(code, EXC, 2);
    emit_receive(code, METHOD, 3);
    emit_pass(code, 0, VALUE);
    for (int i = 0; i < parameter_count; i++) {
        emit_load(code, VALUE, PARAMS, i * (int)sizeof(void *));
        emit_load(code, VALUE, VALUE, 0);
        emit_pass(code, 1 + i, VALUE);
    }
    emit_call(code, METHOD);
    emit_result(code, VALUE);
    emit_constant(code, EXCEPTION, (uintptr_t)&pending_exception);
    emit_load(code, EXCEPTION, EXCEPTION, 0);
    emit_store(code, EXCEPTION, EXC, 0);
    return (invoke_wrapper)jit_finish(code, VALUE);
}

#endif
