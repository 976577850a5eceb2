// What a shape gives, as its author writes it: an expression of C's on the 32-bit integers a and b.
#ifndef CODEGEN_MEANING_H
#define CODEGEN_MEANING_H

#include "base/error.h"
#include "codegen/program.h"

// A function of a0 and a1 for the oracle; NULL if the text is malformed.
const Node *meaning_parse(Arena *arena, const char *text, Error *error);

#endif
