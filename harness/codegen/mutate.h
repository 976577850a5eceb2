// Seeded changes to a program that has reached new code, in the hope of reaching more.
#ifndef CODEGEN_MUTATE_H
#define CODEGEN_MUTATE_H

#include "codegen/builder.h"

// Adds a program that differs from `text` in a few places. False if the changes made none.
bool add_mutant(Builder *builder, const char *label, const char *text, uint64_t *state);

#endif
