// The values at which code generators go wrong.
#ifndef CODEGEN_BOUNDARIES_H
#define CODEGEN_BOUNDARIES_H

#include "codegen/value.h"

typedef struct {
    Bits *items;
    size_t count;
} Values;

// Each list starts with ordinary values, so that a tracing compiler records the usual path.
Values values_few(Arena *arena, Type type);  // for an operand beside a constant
Values values_some(Arena *arena, Type type); // for operands that are tried in every pair
Values values_all(Arena *arena, Type type);  // for a lone operand

// On each side of what some CPU can hold in an instruction.
Values values_immediate(Arena *arena, Type type);

Values values_parse(Arena *arena, Type type, const char *text); // words, as bits_parse() takes them
void values_add(Arena *arena, Values *values, Bits bits);       // unless it is there

#endif
