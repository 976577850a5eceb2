// `bringup abi`: signatures, as checks for a sweep.
#ifndef ABI_ABI_H
#define ABI_ABI_H

#include "abi/language.h"
#include "suite/lane.h"

// False if the lane's runtime does not say how its signatures are spelt. `native_flags` are more
// for the compiler of C's side.
bool abi_generator(Arena *arena, const Lane *lane, const char *native_flags, Generator *generator,
                   Error *error);

// A check for each of the first `count` signatures of a seed, in each direction that the runtime
// has.
Lot abi_checks(Arena *arena, const Generator *generator, uint64_t seed, size_t count);

// As Generator.judge.
Answer abi_judge(const Generator *self, Arena *arena, Check check, size_t number,
                 const Strings *lines, int status);

#endif
