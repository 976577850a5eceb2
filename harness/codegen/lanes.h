// What one operation on vectors gives.
#ifndef CODEGEN_LANES_H
#define CODEGEN_LANES_H

#include "codegen/arithmetic.h"

// Whether the node is an operation that takes or gives a vector, and does not merely move one.
bool node_works_on_lanes(const Node *node);

// For such a node. It gives nothing if any lane does, or if it would show the bits of a NaN.
Gives lanes_apply(const Node *node, const Vector *operands, Vector *result);

#endif
