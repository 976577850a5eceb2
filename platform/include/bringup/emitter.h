// The CPU's hooks: a few instructions, written at run time. A target names their file with
// `emitter =`. Every hook is a static inline function.
//
// Generated code keeps its values in the ABI's callee-saved registers, numbered from 0, so they
// live across calls. `to`, `from` and `base` are such numbers. An `offset` is in bytes, a multiple
// of the word size, and below 256. The hooks that write code take `struct code *` first.
//
//   int emit_register_count(void)            how many registers there are; at least 4
//   emit_prologue(code)                      save them all and the return address; align the stack
//   emit_epilogue(code, from)                undo that and return `from`; a floating-point result
//                                            of the last call is returned untouched
//   emit_receive(code, to, index)            to = incoming word argument 0..3; before any pass
//   emit_constant(code, to, value)           to = value
//   emit_load(code, to, base, offset)        to = word at base + offset, in one instruction
//   emit_store(code, from, base, offset)     word at base + offset = from, in one instruction
//   emit_pass(code, index, from)             outgoing word argument 0..3 = from
//   emit_pass_double(code, index, base, offset)
//                                            argument 0..1 of a function of doubles alone = the
//                                            double at base + offset
//   emit_call(code, from)                    call the C function pointer in `from`
//   emit_result(code, to)                    to = word that the last call returned
//   emit_stack_pointer(code, to)             to = stack pointer, with any bias removed
//   emit_repeat_if_zero(code, from, label)   branch to the address `label`, under 128 bytes back
//   emit_toc(code, to)                       to = TOC register; descriptor ABIs only
//   int emit_double_count(void)              how many floating-point registers hold a double
//   emit_load_double(code, number, base, offset)
//                                            that one of them = the double at base + offset
//   int emit_relative_address(code, to, address)
//                                            to = address, formed from the PC; returns 0, and
//                                            writes nothing, if that is out of reach
//   emit_landing_pad(code)                   what an indirect call must land on, if anything
//   emit_illegal(code)                       one instruction that raises SIGILL
//
//   uintptr_t emit_branch_target(uintptr_t address)   what an indirect branch needs to get there
//   any_function emit_callable(struct code *)         a C function pointer to the code's start
//   uintptr_t emit_entry_of(any_function)             address of a function's first instruction
//
// One hook is a macro: emit_signing_attribute() is the attribute that makes a C function sign the
// return address that it saves, or nothing if there is none.
#ifndef BRINGUP_EMITTER_H
#define BRINGUP_EMITTER_H

#include <bringup/case.h>

// One generated function. It must outlive the pointer that emit_callable makes from it.
struct code {
    unsigned char *start;
    size_t size;
    size_t capacity;
    uintptr_t descriptor[3]; // entry, TOC and environment, where the ABI has descriptors
};

// The address of the next instruction.
static inline uintptr_t code_here(const struct code *code)
{
    return (uintptr_t)(code->start + code->size);
}

static inline void code_append(struct code *code, const void *bytes, size_t count)
{
    check(count <= code->capacity - code->size, "the generated code fits its buffer");
    memcpy(code->start + code->size, bytes, count);
    code->size += count;
}

// These append in the target's own byte order.
static inline void code_append8(struct code *code, uint8_t value)
{
    code_append(code, &value, sizeof value);
}

static inline void code_append16(struct code *code, uint16_t value)
{
    code_append(code, &value, sizeof value);
}

static inline void code_append32(struct code *code, uint32_t value)
{
    code_append(code, &value, sizeof value);
}

#ifdef BRINGUP_EMITTER_FILE
#include BRINGUP_EMITTER_FILE
#endif

#endif
