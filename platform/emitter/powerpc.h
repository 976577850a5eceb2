// What every PowerPC ABI shares, in 32 and 64 bits. The registers are r14 to r31. The including
// file defines PPC_LINK_SLOT, the word of the caller's frame that takes the return address, and
// adds the hooks that deal with function pointers.

enum { PPC_WORD = sizeof(void *), PPC_SP = 1, PPC_ARGUMENT = 3, PPC_SAVED = 14 };

// A frame is six words of linkage, eight for the callee's arguments, then the saved registers.
enum { PPC_SAVE_SLOT = 14, PPC_SAVED_COUNT = 18, PPC_FRAME = 32 * PPC_WORD };

static inline void ppc_immediate(struct code *code, uint32_t opcode, int rt, int ra, uint32_t value)
{
    code_append32(code, opcode << 26 | rt << 21 | ra << 16 | (value & 0xffff));
}

static inline void ppc_load(struct code *code, int to, int base, int offset)
{
    ppc_immediate(code, PPC_WORD == 8 ? 58 : 32, to, base, offset); // ld or lwz
}

static inline void ppc_store(struct code *code, int from, int base, int offset)
{
    ppc_immediate(code, PPC_WORD == 8 ? 62 : 36, from, base, offset); // std or stw
}

static inline void ppc_move(struct code *code, int to, int from)
{
    ppc_immediate(code, 24, from, to, 0); // ori
}

static inline int emit_register_count(void)
{
    return PPC_SAVED_COUNT;
}

static inline void emit_prologue(struct code *code)
{
    code_append32(code, 0x7c0802a6); // mflr r0
    ppc_store(code, 0, PPC_SP, PPC_LINK_SLOT * PPC_WORD);
    if (PPC_WORD == 8)
        ppc_immediate(code, 62, PPC_SP, PPC_SP, -PPC_FRAME | 1); // stdu
    else
        ppc_immediate(code, 37, PPC_SP, PPC_SP, -PPC_FRAME); // stwu
    for (int i = 0; i < PPC_SAVED_COUNT; i++)
        ppc_store(code, PPC_SAVED + i, PPC_SP, (PPC_SAVE_SLOT + i) * PPC_WORD);
}

static inline void emit_epilogue(struct code *code, int from)
{
    ppc_move(code, PPC_ARGUMENT, PPC_SAVED + from);
    for (int i = 0; i < PPC_SAVED_COUNT; i++)
        ppc_load(code, PPC_SAVED + i, PPC_SP, (PPC_SAVE_SLOT + i) * PPC_WORD);
    ppc_immediate(code, 14, PPC_SP, PPC_SP, PPC_FRAME); // addi
    ppc_load(code, 0, PPC_SP, PPC_LINK_SLOT * PPC_WORD);
    code_append32(code, 0x7c0803a6); // mtlr r0
    code_append32(code, 0x4e800020); // blr
}

static inline void emit_receive(struct code *code, int to, int index)
{
    ppc_move(code, PPC_SAVED + to, PPC_ARGUMENT + index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    int reg = PPC_SAVED + to;
    ppc_immediate(code, 14, reg, 0, 0); // li
    if (PPC_WORD == 8) {
        ppc_immediate(code, 25, reg, reg, (uint64_t)value >> 48);
        ppc_immediate(code, 24, reg, reg, (uint64_t)value >> 32);
        code_append32(code, 0x780007c6 | reg << 21 | reg << 16); // sldi by 32
    }
    ppc_immediate(code, 25, reg, reg, value >> 16); // oris
    ppc_immediate(code, 24, reg, reg, value);       // ori
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    ppc_load(code, PPC_SAVED + to, PPC_SAVED + base, offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    ppc_store(code, PPC_SAVED + from, PPC_SAVED + base, offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    ppc_move(code, PPC_ARGUMENT + index, PPC_SAVED + from);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    ppc_immediate(code, 50, 1 + index, PPC_SAVED + base, offset); // lfd
}

static inline void emit_result(struct code *code, int to)
{
    ppc_move(code, PPC_SAVED + to, PPC_ARGUMENT);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    ppc_move(code, PPC_SAVED + to, PPC_SP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    ppc_immediate(code, 11, PPC_WORD == 8, PPC_SAVED + from, 0); // cmpdi or cmpwi
    ppc_immediate(code, 16, 12, 2, label - code_here(code));     // beq
}

static inline int emit_double_count(void)
{
    return 32;
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    ppc_immediate(code, 50, number, PPC_SAVED + base, offset); // lfd
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    // The low half is signed, so the high half is rounded.
    int reg = PPC_SAVED + to;
    uintptr_t distance = address - (code_here(code) + 4);
    intptr_t rounded = distance + 0x8000;
    if (rounded != (int32_t)rounded)
        return 0;
    code_append32(code, 0x429f0005);                  // bcl, to the next instruction
    code_append32(code, 0x7c0802a6 | reg << 21);      // mflr
    ppc_immediate(code, 15, reg, reg, rounded >> 16); // addis
    ppc_immediate(code, 14, reg, reg, distance);      // addi
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code; // this CPU has none
}

static inline void emit_illegal(struct code *code)
{
    code_append32(code, 0);
}

#define emit_signing_attribute() // the ABI saves a return address as it is
