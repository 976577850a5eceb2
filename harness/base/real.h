// A floating-point number and its bits.
#ifndef BASE_REAL_H
#define BASE_REAL_H

#include <stdint.h>

typedef union {
    float real;
    uint32_t bits;
} Single;

typedef union {
    double real;
    uint64_t bits;
} Double;

#endif
