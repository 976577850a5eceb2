// Programs as cases: a batch for the sweep, or one alone for people.
#ifndef CODEGEN_CASE_WRITER_H
#define CODEGEN_CASE_WRITER_H

#include "codegen/source.h"
#include "sweep/generator.h"

BatchSource write_batch_case(Arena *arena, const Language *language, const Program *programs,
                             size_t count);

// It is about the last of the programs, and is squeezed onto long lines if it would otherwise have 40.
Reproducer write_reproducer_case(Arena *arena, const Language *language, const Program *programs,
                                 size_t count);

const char *write_standalone_script(Arena *arena, const Language *language, const Source *source);

#endif
