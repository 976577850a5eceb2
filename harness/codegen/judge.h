// Comparing what a program printed with the oracle's answers, and saying what differs. A program
// prints one or more lines "r RESULT...", with a result for each row: its bits in hex, or x for an
// exception. It adds the line "interpreted" if its runtime did not compile it.
#ifndef CODEGEN_JUDGE_H
#define CODEGEN_JUDGE_H

#include "codegen/oracle.h"
#include "sweep/generator.h"

typedef struct {
    size_t row;
    Yield received;
} WrongValue;

typedef struct {
    WrongValue *items;
    size_t count;
} WrongValues;

// As Generator.judge.
Answer judge_program(Arena *arena, const Language *language, const Program *program,
                     const Strings *lines, int status);

WrongValues wrong_values(Arena *arena, const Answer *answer); // one a row

// Its expression, or the start of its statements.
const char *describe_program(Arena *arena, const Language *language, const Program *program);
const char *describe_operands(Arena *arena, const Language *language, const Program *program,
                              size_t row);
const char *describe_result(Arena *arena, const Program *program, Yield result);

// "with OPERANDS: expected VALUE, received VALUE"
const char *describe_wrong_value(Arena *arena, const Language *language, const Program *program,
                                 WrongValue wrong);
void itemise_wrong_value(Arena *arena, const Language *language, const Program *program,
                         WrongValue wrong, Finding *finding);

// A POSIX extended expression for a right line of results.
const char *right_line_pattern(Arena *arena, const Language *language, const Program *program);

#endif
