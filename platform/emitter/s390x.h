// 64-bit IBM Z. The registers are r6 to r13.
#include "plain-pointers.h"

// Every caller provides 160 bytes, in which its callee saves register N at offset 8 * N.
enum { Z_ARGUMENT = 2, Z_SAVED = 6, Z_SAVED_COUNT = 8, Z_LINK = 14, Z_SP = 15, Z_FRAME = 160 };
enum { Z_LG = 0xe304, Z_STG = 0xe324, Z_LMG = 0xeb04, Z_STMG = 0xeb24, Z_LDY = 0xed65 };

// The opcode's two bytes go at the two ends. `second` is an index register, or ends a range.
static inline void z_memory(struct code *code, int opcode, int first, int second, int base,
                            int offset)
{
    code_append16(code, (opcode & 0xff00) | first << 4 | second);
    code_append16(code, base << 12 | offset);
    code_append16(code, opcode & 0xff);
}

static inline void z_move(struct code *code, int to, int from)
{
    code_append32(code, 0xb9040000 | to << 4 | from); // lgr
}

static inline int emit_register_count(void)
{
    return Z_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    z_memory(code, Z_STMG, Z_SAVED, Z_SP, Z_SP, 8 * Z_SAVED);
    code_append32(code, 0xa70b0000 | Z_SP << 20 | (-Z_FRAME & 0xffff)); // aghi
}

static inline void emit_epilogue(struct code *code, int from)
{
    z_move(code, Z_ARGUMENT, Z_SAVED + from);
    z_memory(code, Z_LMG, Z_SAVED, Z_SP, Z_SP, Z_FRAME + 8 * Z_SAVED);
    code_append16(code, 0x07f0 | Z_LINK); // br
}

static inline void emit_receive(struct code *code, int to, int index)
{
    z_move(code, Z_SAVED + to, Z_ARGUMENT + index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    code_append16(code, 0xc008 | (Z_SAVED + to) << 4); // iihf
    code_append32(code, value >> 32);
    code_append16(code, 0xc009 | (Z_SAVED + to) << 4); // iilf
    code_append32(code, value);
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    z_memory(code, Z_LG, Z_SAVED + to, 0, Z_SAVED + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    z_memory(code, Z_STG, Z_SAVED + from, 0, Z_SAVED + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    z_move(code, Z_ARGUMENT + index, Z_SAVED + from);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    z_memory(code, Z_LDY, 2 * index, 0, Z_SAVED + base, offset); // f0, then f2
}

static inline void emit_call(struct code *code, int from)
{
    code_append16(code, 0x0d00 | Z_LINK << 4 | (Z_SAVED + from)); // basr
}

static inline void emit_result(struct code *code, int to)
{
    z_move(code, Z_SAVED + to, Z_ARGUMENT);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    z_move(code, Z_SAVED + to, Z_SP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    code_append32(code, 0xb9020000 | (Z_SAVED + from) << 4 | (Z_SAVED + from));    // ltgr
    code_append32(code, 0xa7840000 | (((label - code_here(code)) >> 1) & 0xffff)); // je
}

static inline int emit_double_count(void)
{
    return 16;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    z_memory(code, Z_LDY, number, 0, Z_SAVED + base, offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    int reg = Z_SAVED + to, odd = address & 1;
    intptr_t halfwords = (intptr_t)(address - odd - code_here(code)) / 2;
    if (halfwords != (int32_t)halfwords)
        return 0;
    code_append16(code, 0xc000 | reg << 4); // larl
    code_append32(code, halfwords);
    code_append32(code, 0x41000000 | reg << 20 | reg << 12 | odd); // la
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code; // this CPU has none
}

static inline void emit_illegal(struct code *code)
{
    code_append16(code, 0);
}

#define emit_signing_attribute() // the ABI saves a return address as it is
