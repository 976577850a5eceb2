// The right answer of a program for one row, found by running its tree.
#ifndef CODEGEN_ORACLE_H
#define CODEGEN_ORACLE_H

#include "codegen/arithmetic.h"
#include "codegen/language.h"

// Programs keep to this many bytes on each side of their memory's middle.
enum { MEMORY_REACH = 1 << 20 };

typedef struct {
    Gives gives;
    Bits bits;
} Yield;

// Told of each operation and condition as it is carried out.
typedef struct {
    void (*observe)(void *context, const Node *node, const Bits *operands);
    void *context;
} Observer;

// It gives nothing if any step does, if it reads what it has not written, or if it runs too long.
// `observer` may be NULL.
Yield oracle_ask(const Language *language, const Program *program, size_t row,
                 const Observer *observer);

// Leaves out the rows for which it gives nothing.
void oracle_keep_defined_rows(Arena *arena, const Language *language, Program *program);

#endif
