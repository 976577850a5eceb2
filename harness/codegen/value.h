// The numbers that generated programs compute with.
#ifndef CODEGEN_VALUE_H
#define CODEGEN_VALUE_H

#include "base/text.h"

#include <stdint.h>

// clang-format off
typedef enum {
    I8, U8, I16, U16, I32, U32, I64, U64, F32, F64,
    SCALAR_COUNT, NO_TYPE = SCALAR_COUNT,
    I8X16, U8X16, I16X8, U16X8, I32X4, U32X4, I64X2, U64X2, F32X4, F64X2,
    TYPE_COUNT
} Type;
// clang-format on

// An integer is extended to 64 bits as its type's sign says. A real is its IEEE bits.
typedef uint64_t Bits;

const char *type_name(Type type); // "i32"
bool type_parse(const char *name, size_t length, Type *type);
int type_width(Type type); // in bits
bool type_is_real(Type type);
bool type_is_signed(Type type); // an integer with a sign
bool type_is_vector(Type type); // such a type is neither real nor signed; its lanes may be
Type type_of_lane(Type vector);
Type type_of_lanes(Type scalar); // the vector
int type_lane_count(Type vector);

Bits bits_wrap(Type type, uint64_t integer); // cut to the type's width, and extended again
Bits bits_of_real(Type type, double real);   // rounded to the type
double bits_to_real(Type type, Bits bits);
Bits bits_of_small(Type type, int number); // of a vector, the low half with this in lane 0

bool bits_are_nan(Type type, Bits bits);
bool bits_agree(Type type, Bits a, Bits b); // any NaN agrees with any other

const char *bits_text(Arena *arena, Type type, Bits bits); // in decimal, exactly; or nan, inf
Bits bits_parse(Type type, const char *text, char **end);

// Lane 0 is in the least bits of `low`, whatever the target's byte order. A scalar is in `low`.
typedef struct {
    Bits low, high;
} Vector;

Bits vector_lane(Type type, Vector vector, int index);
void vector_set_lane(Type type, Vector *vector, int index, Bits bits);

#endif
