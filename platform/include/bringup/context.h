// The hooks that read a signal context: the third argument of an SA_SIGINFO handler. A target
// names their file with `context =`. Every hook is a static inline function, safe in a handler.
//
//   uintptr_t context_pc(void *context)                the interrupted instruction
//   void context_set_pc(void *context, uintptr_t pc)   where to go on when the handler returns
//   uintptr_t context_sp(void *context)                the stack pointer, with any bias removed
//   size_t context_registers(void *context, uintptr_t *words)
//                                 copies the general registers, in any order; returns how many
//   size_t context_red_zone(void) how many bytes below the stack pointer a function may use
//
// CONTEXT_SIGCONTEXT_PC(pointer) is the PC in a `struct sigcontext`. It is a macro so that the
// file still compiles on a system that has withdrawn that structure. CONTEXT_LINK(context), which
// is optional, is the link register; it is for the evidence on a target that has no tracer.
#ifndef BRINGUP_CONTEXT_H
#define BRINGUP_CONTEXT_H

#include <bringup/case.h>
#include <signal.h>

// The room that callers of context_registers provide.
enum { CONTEXT_MAX_REGISTERS = 64 };

// For context_registers: copies `count` adjacent words and returns `count`.
static inline size_t copy_registers(uintptr_t *words, const void *first, size_t count)
{
    memcpy(words, first, count * sizeof *words);
    return count;
}

#ifdef BRINGUP_CONTEXT_FILE
#include BRINGUP_CONTEXT_FILE
#endif

#endif
