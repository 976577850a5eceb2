// Taking out of a program what a known fault needs, so that the rest of it can still be checked.
#ifndef CODEGEN_STEER_H
#define CODEGEN_STEER_H

#include "codegen/language.h"
#include "sweep/generator.h"

// As Generator.steer.
Steered program_steer(Arena *arena, const Language *language, Check check, Checks faults,
                      size_t own);

#endif
