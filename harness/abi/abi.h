// `bringup abi`: signatures, as checks for a sweep.
#ifndef ABI_ABI_H
#define ABI_ABI_H

#include "sweep/generator.h"

#include <stdint.h>

typedef struct {
    uint64_t seed;
    size_t count;             // of signatures
    const char *native_flags; // more for the compiler of C's side
    bool is_for_matrix;       // the plain systematic signatures, whatever the count
} AbiRequest;

// False if the lane's runtime does not say how its signatures are spelt. Release it either way.
bool abi_generator(Arena *arena, const Lane *lane, AbiRequest request, Generator *generator,
                   Error *error);

// As Generator.judge.
Answer abi_judge(const Generator *self, Arena *arena, Check check, const Strings *lines,
                 int status);

#endif
