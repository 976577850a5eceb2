// Machine code for @cpu@. <bringup/emitter.h> has the contract, and code_append32 and its kin.
// `to`, `from` and `base` number the callee-saved registers from 0.
//
// A hook inside `#if 0` counts as missing, and the cases that need it are UNSUPPORTED. Write its
// body, take away the `#if 0` and `#endif`, and run the case that is named above it.

// This gives emit_callable, emit_branch_target and emit_entry_of where a C function pointer is the
// address of the first instruction. For a mode bit see emitter/arm.h, and for descriptors
// emitter/powerpc-descriptors.h.
#if 0
#include "emitter/plain-pointers.h"
#endif

// Save those registers and the return address, and align the stack.
// Proved by invoke/generated-code.c.
#if 0
static inline void emit_prologue(struct code *code)
{
}
#endif

// Undo the prologue and return `from`. Leave a floating-point result alone.
// Proved by invoke/generated-code.c.
#if 0
static inline void emit_epilogue(struct code *code, int from)
{
}
#endif

// With function descriptors, also write emit_toc(code, to), which reads the TOC register.
// Proved by invoke/toc.c.

// Load a whole word.
// Proved by invoke/generated-code.c.
#if 0
static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
}
#endif

// Set outgoing word argument 0 to 3.
// Proved by invoke/callback.c.
#if 0
static inline void emit_pass(struct code *code, int index, int from)
{
}
#endif

// Call the C function pointer in `from`.
// Proved by invoke/callback.c.
#if 0
static inline void emit_call(struct code *code, int from)
{
}
#endif

// Take the word that the last call returned.
// Proved by invoke/callback.c.
#if 0
static inline void emit_result(struct code *code, int to)
{
}
#endif

// Take incoming word argument 0 to 3.
// Proved by invoke/wrapper.c.
#if 0
static inline void emit_receive(struct code *code, int to, int index)
{
}
#endif

// Load a word, in one instruction.
// Proved by invoke/wrapper.c.
#if 0
static inline void emit_load(struct code *code, int to, int base, int offset)
{
}
#endif

// Store a word, in one instruction.
// Proved by invoke/wrapper.c.
#if 0
static inline void emit_store(struct code *code, int from, int base, int offset)
{
}
#endif

// Set argument 0 or 1 of a function of doubles, from memory.
// Proved by invoke/float-arguments.c.
#if 0
static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
}
#endif

// How many registers there are; at least 4.
// Proved by invoke/callee-saved.c.
#if 0
static inline int emit_register_count(void)
{
}
#endif

// Read the stack pointer, with any bias removed.
// Proved by signal/context-sp.c.
#if 0
static inline void emit_stack_pointer(struct code *code, int to)
{
}
#endif

// Branch back to the address `label` if `from` is zero.
// Proved by gc/register-roots.c.
#if 0
static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
}
#endif

// How many floating-point registers hold a double, callee-saved or not.
// Proved by invoke/float-callee-saved.c.
#if 0
static inline int emit_double_count(void)
{
}
#endif

// Load one of those registers, numbered from 0, from memory.
// Proved by invoke/float-callee-saved.c.
#if 0
static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
}
#endif

// Form the address from the PC and return 1. If it is out of reach, write nothing and return 0.
// Proved by invoke/relative-reach.c.
#if 0
static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
}
#endif

// Write the instruction that an indirect call must land on, or nothing if the CPU has none.
// Proved by invoke/landing-pad.c.
#if 0
static inline void emit_landing_pad(struct code *code)
{
}
#endif

// Write one instruction that raises SIGILL.
// Proved by signal/illegal-pc.c.
#if 0
static inline void emit_illegal(struct code *code)
{
}
#endif

// The attribute that makes a C function sign its saved return address, or nothing if there is none.
// Used by invoke/signed-return.c.
#if 0
#define emit_signing_attribute()
#endif
