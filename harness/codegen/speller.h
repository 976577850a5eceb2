// Writing programs out in a language, by filling in its templates.
#ifndef CODEGEN_SPELLER_H
#define CODEGEN_SPELLER_H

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

const char *spell_type(Arena *arena, const Language *language, Type type);

// What a program computes, on one line: its expression if it is no more than that.
const char *spell_briefly(Arena *arena, const Language *language, const Program *program);

#endif
