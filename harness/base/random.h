// Seeded random numbers that are the same on every machine, as the C library's are not.
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

uint64_t random_next(uint64_t *state);
size_t random_below(uint64_t *state, size_t limit);

#endif
