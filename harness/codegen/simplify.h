// The programs that are one step simpler than one that failed.
#ifndef CODEGEN_SIMPLIFY_H
#define CODEGEN_SIMPLIFY_H

#include "codegen/language.h"
#include "sweep/generator.h"

// At most `limit`, the most promising first. `wrong_row` is one that gave a wrong answer; SIZE_MAX if it is not known
// which. `suspects` are the fault_key()s of operations that have failed alone.
Checks program_simplify(Arena *arena, const Language *language, const Program *program,
                        size_t wrong_row, const json_t *suspects, size_t limit);

// Programs that take several of the steps at once, and are simpler than the first; the boldest first.
Checks program_blend_steps(Arena *arena, const Language *language, const Program *program,
                           Checks steps);

#endif
