// ARMv7 in Thumb-2 state, hard-float ABI. The registers are r4 to r11.

enum { ARM_SAVED = 4, ARM_SP = 13, ARM_THUMB_BIT = 1 };

// r3 is saved only to make ten words with lr, which keeps the stack 8-byte aligned.
enum { ARM_R3_TO_R11 = 0x0ff8 };

static inline void arm_wide(struct code *code, unsigned first, unsigned second)
{
    code_append16(code, first);
    code_append16(code, second);
}

static inline void arm_move(struct code *code, int to, int from)
{
    code_append16(code, 0x4600 | (to & 8) << 4 | from << 3 | (to & 7));
}

static inline void arm_move_half(struct code *code, unsigned opcode, int to, unsigned half)
{
    arm_wide(code, opcode | (half >> 11 & 1) << 10 | half >> 12,
             (half >> 8 & 7) << 12 | to << 8 | (half & 0xff));
}

static inline int emit_register_count(void)
{
    return 8;
}

static inline void emit_prologue(struct code *code)
{
    arm_wide(code, 0xe92d, 0x4000 | ARM_R3_TO_R11); // push, with lr
}

static inline void emit_epilogue(struct code *code, int from)
{
    arm_move(code, 0, ARM_SAVED + from);
    arm_wide(code, 0xe8bd, 0x8000 | ARM_R3_TO_R11); // pop, with pc
}

static inline void emit_receive(struct code *code, int to, int index)
{
    arm_move(code, ARM_SAVED + to, index);
}

static inline void emit_constant(struct code *code, int to, uintptr_t value)
{
    arm_move_half(code, 0xf240, ARM_SAVED + to, value & 0xffff); // movw
    arm_move_half(code, 0xf2c0, ARM_SAVED + to, value >> 16);    // movt
}

static inline void emit_load(struct code *code, int to, int base, int offset)
{
    arm_wide(code, 0xf8d0 | (ARM_SAVED + base), (ARM_SAVED + to) << 12 | offset);
}

static inline void emit_store(struct code *code, int from, int base, int offset)
{
    arm_wide(code, 0xf8c0 | (ARM_SAVED + base), (ARM_SAVED + from) << 12 | offset);
}

static inline void emit_pass(struct code *code, int index, int from)
{
    arm_move(code, index, ARM_SAVED + from);
}

static inline void emit_pass_double(struct code *code, int index, int base, int offset)
{
    arm_wide(code, 0xed90 | (ARM_SAVED + base), index << 12 | 0x0b00 | offset / 4); // vldr
}

static inline void emit_call(struct code *code, int from)
{
    code_append16(code, 0x4780 | (ARM_SAVED + from) << 3); // blx
}

static inline void emit_result(struct code *code, int to)
{
    arm_move(code, ARM_SAVED + to, 0);
}

static inline void emit_stack_pointer(struct code *code, int to)
{
    arm_move(code, ARM_SAVED + to, ARM_SP);
}

static inline void emit_repeat_if_zero(struct code *code, int from, uintptr_t label)
{
    arm_wide(code, 0xf1b0 | (ARM_SAVED + from), 0x0f00);                         // cmp with 0
    code_append16(code, 0xd000 | ((label - (code_here(code) + 4)) >> 1 & 0xff)); // beq
}

static inline uintptr_t emit_branch_target(uintptr_t address)
{
    return address | ARM_THUMB_BIT;
}

static inline any_function emit_callable(struct code *code)
{
    return (any_function)((uintptr_t)code->start | ARM_THUMB_BIT);
}

static inline uintptr_t emit_entry_of(any_function function)
{
    return (uintptr_t)function & ~(uintptr_t)ARM_THUMB_BIT;
}

static inline int emit_double_count(void)
{
    return 16; // the ABI does not promise d16 to d31
}

static inline void emit_load_double(struct code *code, int number, int base, int offset)
{
    arm_wide(code, 0xed90 | (ARM_SAVED + base), number << 12 | 0x0b00 | offset / 4); // vldr
}

static inline int emit_relative_address(struct code *code, int to, uintptr_t address)
{
    // The addition comes after 8 bytes, and reads the PC as 4 more.
    int reg = ARM_SAVED + to;
    uintptr_t distance = address - (code_here(code) + 12);
    arm_move_half(code, 0xf240, reg, distance & 0xffff);
    arm_move_half(code, 0xf2c0, reg, distance >> 16);
    code_append16(code, 0x4478 | (reg & 8) << 4 | (reg & 7)); // add pc
    return 1;
}

static inline void emit_landing_pad(struct code *code)
{
    (void)code; // this CPU has none
}

static inline void emit_illegal(struct code *code)
{
    code_append16(code, 0xde00); // udf
}

#define emit_signing_attribute() // the ABI saves a return address as it is
