// `bringup abi`: signatures, as checks for a sweep.
#ifndef ABI_ABI_H
#define ABI_ABI_H

#include "abi/language.h"
#include "sweep/generator.h"
#include "sweep/review.h"

typedef struct {
    uint64_t seed;
    size_t count;             // of signatures
    const char *native_flags; // more for the compiler of C's side
} AbiRequest;

// False if the lane's runtime does not say how its signatures are spelt. Release it either way.
bool abi_generator(Arena *arena, const Lane *lane, AbiRequest request, Generator *generator,
                   Error *error);
void abi_release(const Generator *generator);

// A check for each signature, in each direction that the runtime has.
Lot abi_checks(Arena *arena, const Generator *generator);

// What the lane cannot check; NULL if it can check everything.
const char *abi_limits(Arena *arena, const Lane *lane);

// The systematic pass, as a step of a case. `folder` is for the batches, and is removed. False if
// they could not be run.
bool abi_review(Arena *arena, const Lane *lane, const char *folder, Review *review, Error *error);

const AbiLanguage *abi_language(const Generator *generator);

// As Generator.judge.
Answer abi_judge(const Generator *self, Arena *arena, Check check, size_t number,
                 const Strings *lines, int status);

#endif
