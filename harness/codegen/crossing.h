// Putting an operation among what may disturb it: full registers in each bank, another access or a
// call beside it, a loop or a side exit round it, and operands that come from somewhere else.
#ifndef CODEGEN_CROSSING_H
#define CODEGEN_CROSSING_H

#include "codegen/builder.h"

// Each of those five has so many levels. Since that is a prime, the crossings of one operation have
// every level of each, and those of any five operations in a row have every pair of levels.
enum { CROSSINGS = 5, FULLEST_CROSSING = CROSSINGS - 1 };

typedef struct {
    const char *label;
    const char *form;   // an expression, with X for one operand and perhaps Y for another
    Type type;          // of the operands
    const Place *place; // that X always comes from; or NULL
    Rows operands;      // two in each; if there are none, they are drawn from the type's values
} Crossed;

// `number` counts the operations, and `crossing` is below CROSSINGS.
void add_crossing(Builder *builder, const Crossed *crossed, size_t number, size_t crossing);

// The operations that a language has for a type, as Crossed.form has them. Each is defined for
// nearly all operands.
Strings crossed_forms(Builder *builder, Type type);

bool place_holds(const Place *place, Type type);

#endif
