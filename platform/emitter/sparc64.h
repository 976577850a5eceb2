// 64-bit SPARC. The registers are %l0 to %l7, which the register window saves.
#include "plain-pointers.h"

enum { SPARC_OUT = 8, SPARC_SP = 14, SPARC_LINK = 15, SPARC_LOCAL = 16, SPARC_IN = 24 };

// A frame is the window's sixteen words and six for the callee's arguments. %sp is biased.
enum { SPARC_FRAME = 176, SPARC_BIAS = 2047 };

// Each is the instruction's format in the top two bits, and its operation in the other six.
enum {
    SPARC_ADD = 0x80,
    SPARC_XOR = 0x83,
    SPARC_SLL = 0xa5,
    SPARC_JMPL = 0xb8,
    SPARC_RETURN = 0xb9,
    SPARC_SAVE = 0xbc,
    SPARC_LDX = 0xcb,
    SPARC_STX = 0xce,
    SPARC_LDDF = 0xe3
};

static inline void sparc_immediate(struct code *code, uint32_t opcode, int rd, int rs,
                                   uint32_t value)
{
    code_append32(code, (opcode >> 6) << 30 | rd << 25 | (opcode & 0x3f) << 19 | rs << 14 |
                            1 << 13 | (value & 0x1fff));
}

static inline void sparc_delay_slot(struct code *code)
{
    code_append32(code, 0x01000000); // nop
}

static inline int emit_register_count(void)
{
    return 8;
}

static inline void emit_prologue(struct code *code)
{
    sparc_immediate(code, SPARC_SAVE, SPARC_SP, SPARC_SP, -SPARC_FRAME);
}

static inline void emit_epilogue(struct code *code, int from)
{
    sparc_immediate(code, SPARC_ADD, SPARC_IN, SPARC_LOCAL + from, 0);
    sparc_immediate(code, SPARC_RETURN, 0, SPARC_IN + 7, 8);
    sparc_delay_slot(code);
}

static inline void emit_receive(struct code *code, int to, int index)
{
    sparc_immediate(code, SPARC_ADD, SPARC_LOCAL + to, SPARC_IN + index, 0);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    int reg = SPARC_LOCAL + to;
    sparc_immediate(code, SPARC_ADD, reg, 0, value >> 60);
    for (int shift = 48; shift >= 0; shift -= 12) {
        sparc_immediate(code, SPARC_SLL, reg, reg, 1 << 12 | 12); // sllx
        sparc_immediate(code, SPARC_ADD, reg, reg, (value >> shift) & 0xfff);
    }
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    sparc_immediate(code, SPARC_LDX, SPARC_LOCAL + to, SPARC_LOCAL + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    sparc_immediate(code, SPARC_STX, SPARC_LOCAL + from, SPARC_LOCAL + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    sparc_immediate(code, SPARC_ADD, SPARC_OUT + index, SPARC_LOCAL + from, 0);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    sparc_immediate(code, SPARC_LDDF, 2 * index, SPARC_LOCAL + base, offset);
}

static inline void emit_call(struct code *code, int from)
{
    sparc_immediate(code, SPARC_JMPL, SPARC_LINK, SPARC_LOCAL + from, 0);
    sparc_delay_slot(code);
}

static inline void emit_result(struct code *code, int to)
{
    sparc_immediate(code, SPARC_ADD, SPARC_LOCAL + to, SPARC_OUT, 0);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    sparc_immediate(code, SPARC_ADD, SPARC_LOCAL + to, SPARC_SP, SPARC_BIAS);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    uint32_t distance = (label - code_here(code)) >> 2;
    uint32_t field = (distance >> 14 & 3) << 20 | (distance & 0x3fff);
    code_append32(code, 0x02c80000 | (SPARC_LOCAL + from) << 14 | field); // brz
    sparc_delay_slot(code);
}

static inline int emit_double_count(void)
{
    return 32;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    // The top bit of the register's even number goes in the place of its lowest.
    sparc_immediate(code, SPARC_LDDF, (2 * number & 31) | number >> 4, SPARC_LOCAL + base, offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    uint32_t reg = SPARC_LOCAL + to;
    intptr_t distance = address - code_here(code);
    if (distance != (int32_t)distance)
        return 0;
    // sethi clears the high word, so a negative distance is built in %g1 from its complement.
    intptr_t sign = distance < 0 ? -1024 : 0;
    code_append32(code, 0x81414000 | reg << 25);               // rd %pc
    code_append32(code, 0x03000000 | (distance ^ sign) >> 10); // sethi
    sparc_immediate(code, SPARC_XOR, 1, 1, sign | (distance & 1023));
    code_append32(code, 0x80000001 | reg << 25 | reg << 14); // add %g1
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code; // this CPU has none
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0); // illtrap
}

#define emit_signing_attribute() // the ABI saves a return address as it is
