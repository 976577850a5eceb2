// Putting together steps that were each taken from one program.
#ifndef CODEGEN_BLEND_H
#define CODEGEN_BLEND_H

#include "codegen/program.h"

// The tree that has what `first` changed of `base`, and what `second` changed elsewhere. It shares
// their nodes.
Node *blend(Arena *arena, Node *base, Node *first, Node *second);

#endif
