// The bits of a signature's values. `scalar` is one of SCALARS.
#ifndef ABI_VALUE_H
#define ABI_VALUE_H

#include "base/text.h"

#include <stdint.h>

size_t scalar_size(char scalar, size_t pointer_size);

// Of a value as a program prints it. An integer has 64, with its sign. False if it is no number.
bool value_bits(char scalar, const char *text, uint64_t *bits);

// Whether the low `size` bytes of `bits` are that value. Any NaN is any other. A float may be
// looked for in 8 bytes, as a double.
bool value_is(char scalar, const char *text, uint64_t bits, size_t size);

const char *value_with_bits(Arena *arena, char scalar, const char *text); // "1.5 (0x3fc00000)"

#endif
