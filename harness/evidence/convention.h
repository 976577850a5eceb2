// Where a call's arguments and result lie, by the calling convention in a CPU's register file.
#ifndef EVIDENCE_CONVENTION_H
#define EVIDENCE_CONVENTION_H

#include "evidence/signatures.h"

// A register, or a word of the stack, and what it holds.
typedef struct {
    const char *name;   // "r2", "the stack at +8"
    size_t parameter;   // from 1; 0 for the result, and for the pointer to it
    size_t size;        // of the part of the value that is there
    size_t float_place; // from 1, and the same for two registers that start together; else 0
    bool is_real;       // the part is a floating-point number, wherever it lies
    bool is_pointer;    // to the value, which lies elsewhere
} Spot;

typedef struct {
    Spot *items;
    size_t count;
} Spots;

typedef struct {
    Spots arguments; // in order, after any pointer to the result
    Spots result;
    bool has_result_pointer;
} Layout;

bool convention_is_known(const Cpu *cpu);
bool convention_has(Arena *arena, const Cpu *cpu, Habit habit);
Layout convention_lay_out(Arena *arena, const Cpu *cpu, const Signature *signature);

#endif
