// What one operation gives. Nothing here leans on what C leaves undefined, so the answers are the
// same wherever the harness is built.
#ifndef CODEGEN_ARITHMETIC_H
#define CODEGEN_ARITHMETIC_H

#include "codegen/program.h"

typedef enum {
    GIVES_VALUE,
    GIVES_EXCEPTION,
    GIVES_NOTHING, // languages differ, or leave it open; such a row is not tried
} Gives;

// For a node of CLASS_OPERATION or CLASS_CONDITION. One with a single operand ignores `b`.
Gives operation_apply(const Node *node, Bits a, Bits b, Bits *result);

Bits integer_bound(Type type, bool is_least); // or else the greatest

#endif
