// The keys of a CPU's register file. docs/reference.md describes them.
#ifndef EVIDENCE_CPU_KEYS_H
#define EVIDENCE_CPU_KEYS_H

#include "base/text.h"

// Code names a key by one of these, so that a slip does not compile.
typedef enum {
    CPU_BITS,
    CPU_BYTE_ORDER,
    CPU_ELF_MACHINE,
    CPU_ELF_FLAGS,
    CPU_ELF_ABI_MASK,
    CPU_ELF_ABI_NAME,
    CPU_CORE,
    CPU_GDB,
    CPU_GDB_BLOCK_PLACE,
    CPU_PC,
    CPU_SP,
    CPU_LINK,
    CPU_TOC,
    CPU_FRAME,
    CPU_DISASSEMBLER,
    CPU_THUMB_DISASSEMBLER,
    CPU_THUMB_FLAG,
    CPU_CALL,
    CPU_CALL_BYTES,
    CPU_RETURN_BYTES,
    CPU_INSTRUCTION_SIZE,
    CPU_RETURN_OFFSET,
    CPU_FIRST_INSTRUCTIONS,
    CPU_TOC_BIAS,
    CPU_DIRECT_BRANCH,
    CPU_BRANCH_REACH,
    CPU_BRANCH_TYPE,
    CPU_LANDING_PAD,
    CPU_ALWAYS_LEGAL,
    CPU_TRAP,
    CPU_STACK_ALIGNMENT,
    CPU_STACK_BIAS,
    CPU_ALIGNED_ACCESS,
    CPU_STRICT_ALIGNMENT,
    CPU_LARGEST_PAGE,
    CPU_PAGE_SIZE,
    CPU_QUIET_DIVISION,
    CPU_CALLER_WIDENS,
    CPU_VARIADIC_DIFFERS,
    CPU_CODE_ALIGNMENT,
    CPU_EMULATOR_FAULTS,
    CPU_SIGNAL_RETURN,
    CPU_KERNEL_COMPLETES,
    CPU_EFFECTS,
    CPU_OTHER_NAMES,
    CPU_LOW_HALVES,
    CPU_ZERO,
    CPU_CALLEE_AREA,
    CPU_SIGNATURE_BITS,
    CPU_AUTHENTICATE,
    CPU_PC_AFTER,
    CPU_ARGUMENT_REGISTERS,
    CPU_FLOAT_REGISTERS,
    CPU_SINGLE_REGISTERS,
    CPU_RESULT_REGISTERS,
    CPU_FLOAT_RESULT_REGISTERS,
    CPU_RESULT_POINTER,
    CPU_STRUCT_ARGUMENT_SIZE,
    CPU_STRUCT_RESULT_SIZE,
    CPU_FLOAT_STRUCT_MEMBERS,
    CPU_CONVENTION,
    CPU_KEY_COUNT
} CpuKey;

// The words of `convention`.
typedef enum {
    HABIT_EVEN_PAIRS,
    HABIT_FLOATS_TAKE_WORDS,
    HABIT_FLOATS_BY_POSITION,
    HABIT_LEADING_FLOATS,
    HABIT_FLOATS_SPILL_TO_WORDS,
    HABIT_FLOATS_WIDENED,
    HABIT_FLOATS_BOXED,
    HABIT_LARGE_STRUCTS_ON_STACK,
    HABIT_STRUCTS_BY_WORD,
    HABIT_STRUCTS_BY_MEMBER,
    HABIT_COUNT
} Habit;

const char *cpu_habit_name(Habit habit);
const char *cpu_key_name(CpuKey key);
bool cpu_key_find(const char *name, CpuKey *key); // false if there is none
Strings cpu_key_names(Arena *arena);

// NULL if `value` suits the key; else what it should be, such as "32 or 64".
const char *cpu_key_expects(Arena *arena, CpuKey key, const char *value);

#endif
