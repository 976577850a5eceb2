// Taking the operations of a program out, to try them alone with the operands that they met.
#ifndef CODEGEN_ISOLATE_H
#define CODEGEN_ISOLATE_H

#include "codegen/language.h"

typedef struct {
    Program *items;
    size_t count;
} Isolates;

// A program for each operation that `rows` reach; then for each with the operations that give its
// operands, and so on, to three levels.
Isolates isolate_operations(Arena *arena, const Language *language, const Program *program,
                            const size_t *rows, size_t row_count);

#endif
