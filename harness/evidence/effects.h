// Follows values through a stretch of code, by the `effects` of the CPU's register file. The code
// is read as a straight line on which no conditional branch is taken, so check what is found
// against the registers or memory before relying on it.
#ifndef EVIDENCE_EFFECTS_H
#define EVIDENCE_EFFECTS_H

#include "evidence/code.h"

typedef enum {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,  // `number`, from immediates and the PC alone
    VALUE_INDEXED,   // such a `number`, plus something unknown
    VALUE_STACK,     // `number` bytes past the SP at the routine's entry
    VALUE_SLOT,      // what instruction `at` loaded from that place on the stack
    VALUE_LINK,      // the routine's own return address
    VALUE_CALL_LINK, // the return address of the call that instruction `at` made
} ValueSort;

// An immediate that went into a constant.
typedef struct {
    size_t at;
    unsigned edge; // the bit of the constant just above the field
    bool is_signed, has_top_bit;
} Field;

enum { MOST_FIELDS = 8, MAKERS_KEPT = 64 };

typedef struct {
    ValueSort kind;
    uint64_t number;
    size_t at;
    const char *holder; // the register in which a VALUE_LINK lay during call `at`; or NULL
    uint64_t makers;    // bit N % MAKERS_KEPT is set if instruction N had a part in it
    bool is_pc_relative;
    Field fields[MOST_FIELDS];
    size_t field_count;
} Value;

// What one instruction did. A routine runs from its entry to a jump or a return.
typedef struct {
    const Instruction *instruction;
    size_t entry;    // the first instruction of its routine
    Value address;   // of its load or store
    Value target;    // where it sends control
    Value sp_before; // and after it, with any delay slot:
    Value sp_after;
    bool is_call, leaves; // `leaves` is for a jump or a return
    Value *constants;     // those in registers at a call or jump
    size_t constant_count;
} Action;

typedef struct {
    size_t at;
    uint64_t slot; // as the number of a VALUE_STACK
    Value value;
} StackStore;

typedef struct {
    Action *actions; // one for each instruction
    size_t count;
    StackStore *stores; // in order
    size_t store_count;
} Flow;

// Empty if the CPU's file gives no effects.
Flow flow_follow(const Evidence *evidence, Code code);

// The same, for the code on both sides of an instruction. Bit 0 of the address picks Thumb.
Flow flow_around(Evidence *evidence, uint64_t address);

const Action *flow_action_at(const Flow *flow, uint64_t address); // or NULL

// The instructions that made a value which `user` uses, each as "`text` at 0x...".
Strings flow_makers(Arena *arena, const Flow *flow, const Action *user, const Value *value);

#endif
