// The operations on vectors that programs are made of: those that 128-bit instruction sets share.
#ifndef CODEGEN_VECTOR_FORMS_H
#define CODEGEN_VECTOR_FORMS_H

#include "codegen/builder.h"

typedef struct {
    const char *name;
    Type result, operand;
    size_t count;    // how many vectors it takes
    bool has_scalar; // an i32 follows them, as the count of a shift
} VectorForm;

typedef struct {
    VectorForm *items;
    size_t count;
} VectorForms;

VectorForms vector_forms(Arena *arena);

// `operands` has a text for each vector, and then one for any scalar.
const char *vector_form_text(Builder *builder, const VectorForm *form, const char *const *operands);

// Of its lanes, about `rare` in eight are values at which code goes wrong, and the others are small.
Vector vector_drawn(Builder *builder, Type type, size_t rare, uint64_t *state);

// A literal of 16 indexes into two vectors. The first numbers give those that CPUs have instructions
// for, and the later ones are drawn.
enum { PLAIN_PATTERNS = 63 };
const char *shuffle_pattern(Builder *builder, size_t number);

#endif
