// The kinds of program. Those of the systematic pass try one operation at a time; the others try
// what goes wrong only in company.
#ifndef CODEGEN_KINDS_H
#define CODEGEN_KINDS_H

#include "codegen/builder.h"

typedef struct {
    const char *name;
    void (*generate)(Builder *builder);
    // Its programs are many and large, so they need more batches than their number says.
    bool is_bulky;
    const char *needs; // what a language must have for it, apart from templates; or NULL
} Kind;

extern const Kind codegen_kinds[]; // ends with one that has no name

// Adds `count` programs, of which the first is number `first` for this seed.
void generate_random(Builder *builder, uint64_t seed, size_t first, size_t count);
// The same with vectors. It adds one for every few of those numbers.
#define RANDOM_VECTOR_KIND "random-vector"
void generate_random_vectors(Builder *builder, uint64_t seed, size_t first, size_t count);
// The same, of programs that are made by changing those that were kept.
void generate_varied(Builder *builder, Checks kept, uint64_t seed, size_t first, size_t count);

// kinds_integer.c
void generate_arithmetic(Builder *builder);
void generate_overflow(Builder *builder);
void generate_shift(Builder *builder);
void generate_divide(Builder *builder);
// kinds_real.c
void generate_float(Builder *builder);
void generate_convert(Builder *builder);
// kinds_branch.c
void generate_compare(Builder *builder);
void generate_switch(Builder *builder);
// kinds_memory.c
void generate_memory(Builder *builder);
void generate_objects(Builder *builder);
// kinds_company.c
void generate_pressure(Builder *builder);
void generate_calls(Builder *builder);
void generate_frames(Builder *builder);
void generate_loops(Builder *builder);
void generate_exceptions(Builder *builder);
// kinds_crossed.c
void generate_crossed(Builder *builder);
void generate_shapes(Builder *builder);
// kinds_vector.c
void generate_vector(Builder *builder);
// kinds_vector_company.c
void generate_vector_pressure(Builder *builder);
// kinds_reach.c
void generate_distance(Builder *builder);
void generate_limits(Builder *builder);
bool generate_stretched(Builder *builder, size_t series,
                        size_t size); // as a Stretchable of those has it

// A function that uses every register that a callee may.
#define SPOILER "(native.i32:spoil (parameters i32:a0) (do (spoil) (return i32:a0)))"

// Statements that mix a value of any type into the i64 variable `sum`. They may name it often.
const char *fold_into(Builder *builder, const char *sum, Type type, const char *value);

#endif
