// Collecting the programs of one kind as checks. One that the language cannot spell is passed over,
// as is a row for which the answer is not defined.
#ifndef CODEGEN_BUILDER_H
#define CODEGEN_BUILDER_H

#include "codegen/boundaries.h"
#include "codegen/language.h"
#include "sweep/generator.h"

typedef struct {
    Arena *arena; // owns the checks and their names
    Arena scratch;
    const Language *language;
    const char *kind;
    size_t family;        // as in Check
    size_t constant_step; // of programs that differ only in their constants, one in so many is kept
    size_t form_step;     // of the forms, one in so many is kept; 0 keeps all
    size_t sample_step;   // in place of those two: of all programs, one in so many is kept; or 0
    size_t most_text;     // the size at which a family ends and the next begins; 0 for none
    size_t family_text;
    Checks checks;
    Strings names; // of their cells
    Stretchable *stretchables;
    size_t stretchable_count;
    // If it has an arena: the templates that the programs passed over lack. `least` is for the one
    // that lacks the fewest.
    Strings lacking, least_lacking;
    size_t passed_over;
    json_t *taken; // the names, and for each form how often it has come
} Builder;

// Text that lasts until builder_end().
const char *builder_text(Builder *builder, const char *pattern, ...) PRINTF_LIKE(2, 3);
const char *builder_literal(Builder *builder, Type type, Bits bits); // "i32=7"

Rows rows_of(Builder *builder, Values values);
Rows rows_times(Builder *builder, Rows rows, Values values); // each row with each value after it
// `count` rows of values drawn from each type's values_all(), of which the first are ordinary.
Rows rows_drawn(Builder *builder, const Type *types, size_t width, size_t count, uint64_t seed);

// `functions` is their text, with the entry last. `label` starts the name of its cell. Returns
// whether it was added.
bool add_program(Builder *builder, const char *label, const char *functions, Rows rows);

// A program of one function, whose parameters are the a0, a1 and so on that its text names.
void add_statements(Builder *builder, const char *label, Type result, const char *statements,
                    Rows rows);
void add_expression(Builder *builder, const char *expression, Rows rows);

void builder_end(Builder *builder);

#endif
