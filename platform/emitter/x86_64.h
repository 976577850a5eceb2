// x86-64, System V ABI.
#include "plain-pointers.h"

enum { X64_RAX = 0, X64_RSP = 4, X64_SAVED_COUNT = 6 };
static const int x64_saved[] = {3, 5, 12, 13, 14, 15}; // rbx, rbp, r12 to r15
static const int x64_arguments[] = {7, 6, 2, 1};       // rdi, rsi, rdx, rcx

// A 64-bit REX prefix, then the opcode, which may have two bytes.
static inline void x64_opcode(struct code *code, int opcode, int reg, int rm)
{
    code_append8(code, 0x48 | (reg >> 3) << 2 | rm >> 3);
    if (opcode > 0xff)
        code_append8(code, opcode >> 8);
    code_append8(code, opcode & 0xff);
}

static inline void x64_registers(struct code *code, int opcode, int reg, int rm)
{
    x64_opcode(code, opcode, reg, rm);
    code_append8(code, 0xc0 | (reg & 7) << 3 | (rm & 7));
}

static inline void x64_memory(struct code *code, int opcode, int reg, int base, int offset)
{
    x64_opcode(code, opcode, reg, base);
    code_append8(code, 0x84 | (reg & 7) << 3);
    code_append8(code, 0x20 | (base & 7));
    code_append32(code, offset);
}

static inline int emit_register_count(void)
{
    return X64_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    for (int i = 0; i < X64_SAVED_COUNT; i++)
        x64_opcode(code, 0x50 | (x64_saved[i] & 7), 0, x64_saved[i]); // push
    // The return address and six registers leave the stack 8 short of a multiple of 16.
    x64_memory(code, 0x8d, X64_RSP, X64_RSP, -8); // lea
}

static inline void emit_epilogue(struct code *code, int from)
{
    x64_registers(code, 0x8b, X64_RAX, x64_saved[from]);
    x64_memory(code, 0x8d, X64_RSP, X64_RSP, 8);
    for (int i = X64_SAVED_COUNT - 1; i >= 0; i--)
        x64_opcode(code, 0x58 | (x64_saved[i] & 7), 0, x64_saved[i]); // pop
    code_append8(code, 0xc3);                                         // ret
}

static inline void emit_receive(struct code *code, int to, int index)
{
    x64_registers(code, 0x8b, x64_saved[to], x64_arguments[index]);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    x64_opcode(code, 0xb8 | (x64_saved[to] & 7), 0, x64_saved[to]); // movabs
    code_append(code, &value, sizeof value);
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    x64_memory(code, 0x8b, x64_saved[to], x64_saved[base], offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    x64_memory(code, 0x89, x64_saved[from], x64_saved[base], offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    x64_registers(code, 0x8b, x64_arguments[index], x64_saved[from]);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    code_append8(code, 0x66);
    x64_memory(code, 0x0f6e, index, x64_saved[base], offset); // movq
}

static inline void emit_call(struct code *code, int from)
{
    x64_registers(code, 0xff, 2, x64_saved[from]);
}

static inline void emit_result(struct code *code, int to)
{
    x64_registers(code, 0x8b, x64_saved[to], X64_RAX);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    x64_registers(code, 0x8b, x64_saved[to], X64_RSP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    x64_registers(code, 0x85, x64_saved[from], x64_saved[from]); // test
    code_append8(code, 0x74);                                    // jz
    code_append8(code, label - (code_here(code) + 1));
}

static inline int emit_double_count(void)
{
    return 16;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    code_append8(code, 0x66);
    x64_memory(code, 0x0f6e, number, x64_saved[base], offset); // movq
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    intptr_t distance = address - (code_here(code) + 7);
    if (distance != (int32_t)distance)
        return 0;
    x64_opcode(code, 0x8d, x64_saved[to], 0); // lea from rip, in 7 bytes
    code_append8(code, 0x05 | (x64_saved[to] & 7) << 3);
    code_append32(code, distance);
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    code_append32(code, 0xfa1e0ff3); // endbr64
}

static inline void emit_illegal(struct code *code)
{
    code_append16(code, 0x0b0f); // ud2
}

#define emit_signing_attribute() // the ABI saves a return address as it is
