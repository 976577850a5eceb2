// The x87 rounds first to 64 bits and then to 53, which C and C# allow, and which now and then gives
// the neighbouring number. This works that out in doubles, so that every machine plans the same rows.
#ifndef CODEGEN_X87_H
#define CODEGEN_X87_H

#include "codegen/program.h"

// Whether the x87 also gives `rounded`, the correctly rounded result of the operation.
bool x87_agrees(Op op, double x, double y, double rounded);

#endif
