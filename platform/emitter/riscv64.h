// 64-bit RISC-V, LP64D. The registers are s0 to s11.
#include "plain-pointers.h"

// A frame is the saved registers and the return address, rounded up to 16 bytes.
enum { RV_LINK = 1, RV_SP = 2, RV_ARGUMENT = 10, RV_SAVED_COUNT = 12, RV_FRAME = 112 };
enum { RV_ADDI = 0x13, RV_SLLI = 0x1013, RV_LD = 0x3003, RV_FLD = 0x3007, RV_JALR = 0x67 };
static const int rv_saved[] = {8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27};

static inline void rv_immediate(struct code *code, int opcode, int rd, int rs, uint32_t value)
{
    code_append32(code, value << 20 | rs << 15 | rd << 7 | opcode);
}

static inline void rv_store(struct code *code, int from, int base, int offset)
{
    code_append32(code,
                  (offset >> 5) << 25 | from << 20 | base << 15 | (offset & 31) << 7 | 0x3023);
}

static inline int emit_register_count(void)
{
    return RV_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    rv_immediate(code, RV_ADDI, RV_SP, RV_SP, -RV_FRAME);
    rv_store(code, RV_LINK, RV_SP, RV_FRAME - 8);
    for (int i = 0; i < RV_SAVED_COUNT; i++)
        rv_store(code, rv_saved[i], RV_SP, 8 * i);
}

static inline void emit_epilogue(struct code *code, int from)
{
    rv_immediate(code, RV_ADDI, RV_ARGUMENT, rv_saved[from], 0);
    for (int i = 0; i < RV_SAVED_COUNT; i++)
        rv_immediate(code, RV_LD, rv_saved[i], RV_SP, 8 * i);
    rv_immediate(code, RV_LD, RV_LINK, RV_SP, RV_FRAME - 8);
    rv_immediate(code, RV_ADDI, RV_SP, RV_SP, RV_FRAME);
    rv_immediate(code, RV_JALR, 0, RV_LINK, 0);
}

static inline void emit_receive(struct code *code, int to, int index)
{
    rv_immediate(code, RV_ADDI, rv_saved[to], RV_ARGUMENT + index, 0);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    // An immediate is signed, so 11 of its 12 bits go in at a time.
    rv_immediate(code, RV_ADDI, rv_saved[to], 0, value >> 55);
    for (int shift = 44; shift >= 0; shift -= 11) {
        rv_immediate(code, RV_SLLI, rv_saved[to], rv_saved[to], 11);
        rv_immediate(code, RV_ADDI, rv_saved[to], rv_saved[to], (value >> shift) & 0x7ff);
    }
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    rv_immediate(code, RV_LD, rv_saved[to], rv_saved[base], offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    rv_store(code, rv_saved[from], rv_saved[base], offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    rv_immediate(code, RV_ADDI, RV_ARGUMENT + index, rv_saved[from], 0);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    rv_immediate(code, RV_FLD, RV_ARGUMENT + index, rv_saved[base], offset);
}

static inline void emit_call(struct code *code, int from)
{
    rv_immediate(code, RV_JALR, RV_LINK, rv_saved[from], 0);
}

static inline void emit_result(struct code *code, int to)
{
    rv_immediate(code, RV_ADDI, rv_saved[to], RV_ARGUMENT, 0);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    rv_immediate(code, RV_ADDI, rv_saved[to], RV_SP, 0);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    uint32_t distance = label - code_here(code);
    uint32_t high = (distance >> 12 & 1) << 6 | (distance >> 5 & 0x3f);
    uint32_t low = (distance & 0x1e) | (distance >> 11 & 1);
    code_append32(code, high << 25 | rv_saved[from] << 15 | low << 7 | 0x63); // beqz
}

static inline int emit_double_count(void)
{
    return 32;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    rv_immediate(code, RV_FLD, number, rv_saved[base], offset);
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    // The low 12 bits are signed, so the rest is rounded.
    uintptr_t distance = address - code_here(code);
    intptr_t rounded = distance + 0x800;
    if (rounded != (int32_t)rounded)
        return 0;
    code_append32(code, (rounded & 0xfffff000) | rv_saved[to] << 7 | 0x17); // auipc
    rv_immediate(code, RV_ADDI, rv_saved[to], rv_saved[to], distance);
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    code_append32(code, 0x00000017); // lpad 0
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0xc0001073); // unimp
}

#define emit_signing_attribute() // the ABI saves a return address as it is
