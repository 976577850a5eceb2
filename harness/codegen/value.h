// The numbers that generated programs compute with.
#ifndef CODEGEN_VALUE_H
#define CODEGEN_VALUE_H

#include "base/text.h"

#include <stdint.h>

typedef enum { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, TYPE_COUNT } Type;

// An integer is extended to 64 bits as its type's sign says. A real is its IEEE bits.
typedef uint64_t Bits;

const char *type_name(Type type); // "i32"
bool type_parse(const char *name, size_t length, Type *type);
int type_width(Type type); // in bits
bool type_is_real(Type type);
bool type_is_signed(Type type); // an integer with a sign

Bits bits_wrap(Type type, uint64_t integer); // cut to the type's width, and extended again
Bits bits_of_real(Type type, double real);   // rounded to the type
double bits_to_real(Type type, Bits bits);
Bits bits_of_small(Type type, int number); // as either kind of type

bool bits_are_nan(Type type, Bits bits);
bool bits_agree(Type type, Bits a, Bits b); // any NaN agrees with any other

const char *bits_text(Arena *arena, Type type, Bits bits); // in decimal, exactly; or nan, inf
Bits bits_parse(Type type, const char *text, char **end);

#endif
