// Putting programs together as a source file, with their operands and what calls them.
#ifndef CODEGEN_SOURCE_H
#define CODEGEN_SOURCE_H

#include "codegen/language.h"

typedef struct {
    const char *text;   // a whole source file, in which the programs are F0, F1 and so on
    const char *native; // C, for the functions that it calls; NULL if there are none
} Source;

// With `compact`, each function's body is on one line.
Source spell_programs(Arena *arena, const Language *language, const Program *programs, size_t count,
                      bool compact);

// What a standalone program asks of its function.
typedef struct {
    size_t row;
    Bits expected;
    const char *key; // of the template that compares
} Question;

Source spell_standalone(Arena *arena, const Language *language, const char *frame,
                        const Program *program, Question question);

#endif
