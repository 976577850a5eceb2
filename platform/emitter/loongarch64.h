// 64-bit LoongArch, LP64D. The registers are r22 to r31, which are fp and s0 to s8.
#include "plain-pointers.h"

// A frame is the saved registers and the return address, rounded up to 16 bytes.
enum { LA_LINK = 1, LA_SP = 3, LA_ARGUMENT = 4, LA_SAVED = 22, LA_SAVED_COUNT = 10, LA_FRAME = 96 };
enum { LA_ADDI = 0x02c00000, LA_LU52I = 0x03000000, LA_ORI = 0x03800000, LA_JIRL = 0x4c000000 };
enum { LA_LD = 0x28c00000, LA_ST = 0x29c00000, LA_FLD = 0x2b800000 };
enum { LA_LU12I = 0x14000000, LA_LU32I = 0x16000000, LA_PCADDU12I = 0x1c000000 };

static inline void la_with_12_bits(struct code *code, uint32_t opcode, int rd, int rj,
                                   uint32_t value)
{
    code_append32(code, opcode | (value & 0xfff) << 10 | rj << 5 | rd);
}

static inline void la_with_20_bits(struct code *code, uint32_t opcode, int rd, uint32_t value)
{
    code_append32(code, opcode | (value & 0xfffff) << 5 | rd);
}

static inline int emit_register_count(void)
{
    return LA_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    la_with_12_bits(code, LA_ADDI, LA_SP, LA_SP, -LA_FRAME);
    la_with_12_bits(code, LA_ST, LA_LINK, LA_SP, LA_FRAME - 8);
    for (int i = 0; i < LA_SAVED_COUNT; i++)
        la_with_12_bits(code, LA_ST, LA_SAVED + i, LA_SP, 8 * i);
}

static inline void emit_epilogue(struct code *code, int from)
{
    la_with_12_bits(code, LA_ADDI, LA_ARGUMENT, LA_SAVED + from, 0);
    for (int i = 0; i < LA_SAVED_COUNT; i++)
        la_with_12_bits(code, LA_LD, LA_SAVED + i, LA_SP, 8 * i);
    la_with_12_bits(code, LA_LD, LA_LINK, LA_SP, LA_FRAME - 8);
    la_with_12_bits(code, LA_ADDI, LA_SP, LA_SP, LA_FRAME);
    la_with_12_bits(code, LA_JIRL, 0, LA_LINK, 0);
}

static inline void emit_receive(struct code *code, int to, int index)
{
    la_with_12_bits(code, LA_ADDI, LA_SAVED + to, LA_ARGUMENT + index, 0);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    la_with_20_bits(code, LA_LU12I, LA_SAVED + to, value >> 12);
    la_with_12_bits(code, LA_ORI, LA_SAVED + to, LA_SAVED + to, value);
    la_with_20_bits(code, LA_LU32I, LA_SAVED + to, value >> 32);
    la_with_12_bits(code, LA_LU52I, LA_SAVED + to, LA_SAVED + to, value >> 52);
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    la_with_12_bits(code, LA_LD, LA_SAVED + to, LA_SAVED + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    la_with_12_bits(code, LA_ST, LA_SAVED + from, LA_SAVED + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    la_with_12_bits(code, LA_ADDI, LA_ARGUMENT + index, LA_SAVED + from, 0);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    la_with_12_bits(code, LA_FLD, index, LA_SAVED + base, offset);
}

static inline void emit_call(struct code *code, int from)
{
    la_with_12_bits(code, LA_JIRL, LA_LINK, LA_SAVED + from, 0);
}

static inline void emit_result(struct code *code, int to)
{
    la_with_12_bits(code, LA_ADDI, LA_SAVED + to, LA_ARGUMENT, 0);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    la_with_12_bits(code, LA_ADDI, LA_SAVED + to, LA_SP, 0);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    uint32_t words = (label - code_here(code)) >> 2;
    code_append32(code, 0x58000000 | (words & 0xffff) << 10 | (LA_SAVED + from) << 5); // beq
}

static inline int emit_double_count(void)
{
    return 32;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    la_with_12_bits(code, LA_FLD, number, LA_SAVED + base, offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    // The low 12 bits are signed, so the rest is rounded.
    uintptr_t distance = address - code_here(code);
    intptr_t rounded = distance + 0x800;
    if (rounded != (int32_t)rounded)
        return 0;
    la_with_20_bits(code, LA_PCADDU12I, LA_SAVED + to, rounded >> 12);
    la_with_12_bits(code, LA_ADDI, LA_SAVED + to, LA_SAVED + to, distance);
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code;
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0xffffffff);
}

#define emit_signing_attribute() // the ABI saves a return address as it is
