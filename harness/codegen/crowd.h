// Values that a program keeps alive round what it is about, so that the registers are full there.
// They come from the entry's parameters i32:a0 and f64:a2, and use the variables v1, v2, and those
// from v8 on.
#ifndef CODEGEN_CROWD_H
#define CODEGEN_CROWD_H

#include "codegen/builder.h"

typedef struct {
    size_t integers, reals;
    bool is_wide; // its integers have 64 bits
} Crowd;

// Each gives statements.
const char *crowd_set(Builder *builder, Crowd crowd);
const char *crowd_step(Builder *builder, Crowd crowd); // changes each where it is
// Up to `most` of each bank take one another's places.
const char *crowd_rotate(Builder *builder, Crowd crowd, size_t most);
const char *crowd_fold(Builder *builder, Crowd crowd); // mixes them all into i64:v0

// Rows for the parameters i32:a0, i32:a1 and f64:a2, and then for those of `more` (may have none).
// a0 has ones in its last two bits from the second row on, now and then; a1 is always CROWD_INDEX.
enum { CROWD_ROWS = 8, CROWD_INDEX = 2 };
Rows crowd_rows(Builder *builder, Rows more);

#endif
