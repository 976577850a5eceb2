// The life of a generated function, built on the emitter and memory hooks.
#ifndef BRINGUP_JIT_H
#define BRINGUP_JIT_H

#include <bringup/emitter.h>
#include <bringup/memory.h>
#include <unistd.h>

#if defined(BRINGUP_EMITTER_FILE) && defined(BRINGUP_MEMORY_FILE)

// Starts a function, with its prologue, in a page of its own that lasts until the case ends.
static inline void jit_begin(struct code *code)
{
    memset(code, 0, sizeof *code);
    code->capacity = (size_t)sysconf(_SC_PAGESIZE);
    code->start = memory_map(code->capacity);
    check_call(code->start != NULL, "memory_map");
    emit_prologue(code);
}

// Starts a function again, over the old one.
static inline void jit_begin_again(struct code *code)
{
    check_call(memory_make_writable(code->start, code->capacity) == 0, "memory_make_writable");
    code->size = 0;
    emit_prologue(code);
}

// Ends the function, which returns the register `result`, and makes it ready to call.
static inline any_function jit_finish(struct code *code, int result)
{
    emit_epilogue(code, result);
    check_call(memory_make_executable(code->start, code->capacity) == 0, "memory_make_executable");
    memory_flush(code->start, code->capacity);
    return emit_callable(code);
}

// Calls a function that takes nothing and returns a word.
static inline uintptr_t jit_call(any_function function)
{
    return ((uintptr_t(*)(void))function)();
}

#endif
#endif
