// `bringup codegen`: generated programs, as checks for a sweep.
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "codegen/language.h"
#include "sweep/generator.h"

typedef struct {
    Strings kinds; // none: all
    uint64_t seed;
    size_t count;       // of random programs
    bool is_for_matrix; // thin the programs out by the language's `matrix-step`
} CodegenRequest;

Strings codegen_kind_names(Arena *arena);

// False if the lane's runtime has no language, or a malformed one. Release it either way.
bool codegen_generator(Arena *arena, const Lane *lane, const CodegenRequest *request,
                       Generator *generator, Error *error);

#endif
