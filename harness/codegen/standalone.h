// A failed program in its language's ordinary style, for `bringup export`.
#ifndef CODEGEN_STANDALONE_H
#define CODEGEN_STANDALONE_H

#include "codegen/judge.h"

// As Generator.write_standalones and Generator.find_mismatch.
Standalones program_standalones(Arena *arena, const Language *language, const Program *program,
                                const Answer *answer);
bool program_mismatch(Arena *arena, const Language *language, const Program *program,
                      const Answer *answer, const char *output, Mismatch *mismatch);

#endif
