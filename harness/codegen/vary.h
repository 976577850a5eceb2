// Programs that differ from one in a single operation or constant, and have its form and its rows.
#ifndef CODEGEN_VARY_H
#define CODEGEN_VARY_H

#include "codegen/language.h"
#include "sweep/generator.h"

// The variations are spread over its nodes, the outermost first.
Checks program_vary(Arena *arena, const Language *language, const Program *program, size_t limit);

#endif
