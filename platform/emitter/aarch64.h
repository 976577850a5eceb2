// 64-bit ARM, AAPCS64. The registers are x19 to x28.
#include "plain-pointers.h"

// A frame is the frame pointer, the return address, then the saved registers.
enum { A64_SAVED = 19, A64_SAVED_COUNT = 10, A64_SP = 31, A64_SAVE_AREA = 16 };
static const uint32_t a64_ldr = 0xf9400000, a64_str = 0xf9000000, a64_ldr_double = 0xfd400000;

static inline void a64_memory(struct code *code, uint32_t opcode, int rt, int base, int offset)
{
    code_append32(code, opcode | (offset / 8) << 10 | base << 5 | rt);
}

static inline void a64_move(struct code *code, int to, int from)
{
    code_append32(code, 0x91000000 | from << 5 | to); // add #0, which can also read sp
}

static inline int emit_register_count(void)
{
    return A64_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    code_append32(code, 0xa9ba7bfd); // stp x29, x30, [sp, #-96]!
    a64_move(code, 29, A64_SP);
    for (int i = 0; i < A64_SAVED_COUNT; i++)
        a64_memory(code, a64_str, A64_SAVED + i, A64_SP, A64_SAVE_AREA + 8 * i);
}

static inline void emit_epilogue(struct code *code, int from)
{
    a64_move(code, 0, A64_SAVED + from);
    for (int i = 0; i < A64_SAVED_COUNT; i++)
        a64_memory(code, a64_ldr, A64_SAVED + i, A64_SP, A64_SAVE_AREA + 8 * i);
    code_append32(code, 0xa8c67bfd); // ldp x29, x30, [sp], #96
    code_append32(code, 0xd65f03c0); // ret
}

static inline void emit_receive(struct code *code, int to, int index)
{
    a64_move(code, A64_SAVED + to, index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    for (uint32_t part = 0; part < 4; part++) {
        uint32_t bits = (value >> 16 * part) & 0xffff;
        code_append32(code, 0xf2800000 | part << 21 | bits << 5 | (A64_SAVED + to)); // movk
    }
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    a64_memory(code, a64_ldr, A64_SAVED + to, A64_SAVED + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    a64_memory(code, a64_str, A64_SAVED + from, A64_SAVED + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    a64_move(code, index, A64_SAVED + from);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    a64_memory(code, a64_ldr_double, index, A64_SAVED + base, offset);
}

static inline void emit_call(struct code *code, int from)
{
    code_append32(code, 0xd63f0000 | (A64_SAVED + from) << 5); // blr
}

static inline void emit_result(struct code *code, int to)
{
    a64_move(code, A64_SAVED + to, 0);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    a64_move(code, A64_SAVED + to, A64_SP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    uint32_t distance = ((label - code_here(code)) >> 2) & 0x7ffff;
    code_append32(code, 0xb4000000 | distance << 5 | (A64_SAVED + from)); // cbz
}

static inline int emit_double_count(void)
{
    return 32;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    a64_memory(code, a64_ldr_double, number, A64_SAVED + base, offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    uint32_t reg = A64_SAVED + to, low = address & 0xfff;
    intptr_t pages = (intptr_t)(address - low - (code_here(code) & -4096)) / 4096;
    if (pages < -(1 << 20) || pages >= 1 << 20)
        return 0;
    code_append32(code, 0x90000000 | (pages & 3) << 29 | (pages & 0x1ffffc) << 3 | reg); // adrp
    code_append32(code, 0x91000000 | low << 10 | reg << 5 | reg);                        // add
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    code_append32(code, 0xd503245f); // bti c
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0); // udf
}

#define emit_signing_attribute() __attribute__((target("branch-protection=pac-ret")))
