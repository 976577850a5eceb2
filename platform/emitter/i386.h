// 32-bit x86, System V ABI: every argument goes on the stack.
#include "plain-pointers.h"

// The return address, four registers and the outgoing area make 48 bytes. Linux wants that
// multiple of 16; NetBSD asks only for 4.
enum { X86_EAX = 0, X86_ESP = 4, X86_SAVED_COUNT = 4, X86_OUTGOING = 28, X86_FRAME = 48 };
static const int x86_saved[] = {3, 5, 6, 7}; // ebx, ebp, esi, edi

static inline void x86_registers(struct code *code, int opcode, int reg, int rm)
{
    code_append8(code, opcode);
    code_append8(code, 0xc0 | reg << 3 | rm);
}

static inline void x86_memory(struct code *code, int opcode, int reg, int base, int offset)
{
    code_append8(code, opcode);
    code_append8(code, 0x84 | reg << 3);
    code_append8(code, 0x20 | base);
    code_append32(code, offset);
}

static inline int emit_register_count(void)
{
    return X86_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    for (int i = 0; i < X86_SAVED_COUNT; i++)
        code_append8(code, 0x50 | x86_saved[i]);             // push
    x86_memory(code, 0x8d, X86_ESP, X86_ESP, -X86_OUTGOING); // lea
}

static inline void emit_epilogue(struct code *code, int from)
{
    x86_registers(code, 0x8b, X86_EAX, x86_saved[from]);
    x86_memory(code, 0x8d, X86_ESP, X86_ESP, X86_OUTGOING);
    for (int i = X86_SAVED_COUNT - 1; i >= 0; i--)
        code_append8(code, 0x58 | x86_saved[i]); // pop
    code_append8(code, 0xc3);                    // ret
}

static inline void emit_receive(struct code *code, int to, int index)
{
    x86_memory(code, 0x8b, x86_saved[to], X86_ESP, X86_FRAME + 4 * index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    code_append8(code, 0xb8 | x86_saved[to]);
    code_append32(code, value);
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    x86_memory(code, 0x8b, x86_saved[to], x86_saved[base], offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    x86_memory(code, 0x89, x86_saved[from], x86_saved[base], offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    x86_memory(code, 0x89, x86_saved[from], X86_ESP, 4 * index);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    x86_memory(code, 0xdd, 0, x86_saved[base], offset); // fldl
    x86_memory(code, 0xdd, 3, X86_ESP, 8 * index);      // fstpl
}

static inline void emit_call(struct code *code, int from)
{
    x86_registers(code, 0xff, 2, x86_saved[from]);
}

static inline void emit_result(struct code *code, int to)
{
    x86_registers(code, 0x8b, x86_saved[to], X86_EAX);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    x86_registers(code, 0x8b, x86_saved[to], X86_ESP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    x86_registers(code, 0x85, x86_saved[from], x86_saved[from]); // test
    code_append8(code, 0x74);                                    // jz
    code_append8(code, label - (code_here(code) + 1));
}

static inline int emit_double_count(void)
{
    return 8; // those of SSE2; the x87's stack is empty at every call
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    code_append16(code, 0x0ff3);
    x86_memory(code, 0x7e, number, x86_saved[base], offset); // movq
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    code_append8(code, 0xe8); // call the next instruction
    code_append32(code, 0);
    uintptr_t distance = address - code_here(code);
    code_append8(code, 0x58 | x86_saved[to]);                       // pop
    x86_memory(code, 0x8d, x86_saved[to], x86_saved[to], distance); // lea
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    code_append32(code, 0xfb1e0ff3); // endbr32
}

static inline void emit_illegal(struct code *code)
{
    code_append16(code, 0x0b0f); // ud2
}

#define emit_signing_attribute() // the ABI saves a return address as it is
