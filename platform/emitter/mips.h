// 32-bit MIPS, o32 with hardware floating point, in either byte order. The registers are s0 to s7.
#include "plain-pointers.h"

enum {
    MIPS_RESULT = 2,
    MIPS_ARGUMENT = 4,
    MIPS_SAVED = 16,
    MIPS_T9 = 25,
    MIPS_SP = 29,
    MIPS_LINK = 31
};
enum {
    MIPS_BEQ = 4,
    MIPS_ADDIU = 9,
    MIPS_ORI = 13,
    MIPS_LUI = 15,
    MIPS_LW = 35,
    MIPS_SW = 43,
    MIPS_LDC1 = 53
};

// A frame is four words for the callee's arguments, the saved registers, then the return address.
enum { MIPS_SAVE_AREA = 16, MIPS_SAVED_COUNT = 8, MIPS_FRAME = 56 };

static inline void mips_immediate(struct code *code, uint32_t opcode, int rt, int rs,
                                  uint32_t value)
{
    code_append32(code, opcode << 26 | rs << 21 | rt << 16 | (value & 0xffff));
}

static inline void mips_move(struct code *code, int to, int from)
{
    mips_immediate(code, MIPS_ORI, to, from, 0);
}

static inline void mips_jump(struct code *code, int link, int target)
{
    code_append32(code, target << 21 | link << 11 | 9); // jalr
    code_append32(code, 0);                             // the delay slot
}

static inline int emit_register_count(void)
{
    return MIPS_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    mips_immediate(code, MIPS_ADDIU, MIPS_SP, MIPS_SP, -MIPS_FRAME);
    mips_immediate(code, MIPS_SW, MIPS_LINK, MIPS_SP, MIPS_FRAME - 4);
    for (int i = 0; i < MIPS_SAVED_COUNT; i++)
        mips_immediate(code, MIPS_SW, MIPS_SAVED + i, MIPS_SP, MIPS_SAVE_AREA + 4 * i);
}

static inline void emit_epilogue(struct code *code, int from)
{
    mips_move(code, MIPS_RESULT, MIPS_SAVED + from);
    for (int i = 0; i < MIPS_SAVED_COUNT; i++)
        mips_immediate(code, MIPS_LW, MIPS_SAVED + i, MIPS_SP, MIPS_SAVE_AREA + 4 * i);
    mips_immediate(code, MIPS_LW, MIPS_LINK, MIPS_SP, MIPS_FRAME - 4);
    mips_immediate(code, MIPS_ADDIU, MIPS_SP, MIPS_SP, MIPS_FRAME);
    mips_jump(code, 0, MIPS_LINK);
}

static inline void emit_receive(struct code *code, int to, int index)
{
    mips_move(code, MIPS_SAVED + to, MIPS_ARGUMENT + index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    mips_immediate(code, MIPS_LUI, MIPS_SAVED + to, 0, value >> 16);
    mips_immediate(code, MIPS_ORI, MIPS_SAVED + to, MIPS_SAVED + to, value);
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    mips_immediate(code, MIPS_LW, MIPS_SAVED + to, MIPS_SAVED + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    mips_immediate(code, MIPS_SW, MIPS_SAVED + from, MIPS_SAVED + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    mips_move(code, MIPS_ARGUMENT + index, MIPS_SAVED + from);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    mips_immediate(code, MIPS_LDC1, 12 + 2 * index, MIPS_SAVED + base, offset); // f12, then f14
}

static inline void emit_call(struct code *code, int from)
{
    // Position-independent code finds its globals from its own address, which it expects in t9.
    mips_move(code, MIPS_T9, MIPS_SAVED + from);
    mips_jump(code, MIPS_LINK, MIPS_T9);
}

static inline void emit_result(struct code *code, int to)
{
    mips_move(code, MIPS_SAVED + to, MIPS_RESULT);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    mips_move(code, MIPS_SAVED + to, MIPS_SP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    mips_immediate(code, MIPS_BEQ, 0, MIPS_SAVED + from, (label - (code_here(code) + 4)) >> 2);
    code_append32(code, 0); // the delay slot
}

static inline int emit_double_count(void)
{
    return 16; // the even registers
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    mips_immediate(code, MIPS_LDC1, 2 * number, MIPS_SAVED + base, offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    int reg = MIPS_SAVED + to;
    code_append32(code, 0x04110001); // bal, to just past its delay slot
    code_append32(code, 0);
    uintptr_t distance = address - code_here(code);
    mips_immediate(code, MIPS_LUI, reg, 0, distance >> 16);
    mips_immediate(code, MIPS_ORI, reg, reg, distance);
    code_append32(code, reg << 21 | MIPS_LINK << 16 | reg << 11 | 0x21); // addu
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code; // this CPU has none
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0x04170000); // sigrie, which is reserved in every release
}

#define emit_signing_attribute() // the ABI saves a return address as it is
