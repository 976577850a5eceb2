// The forms in which the systematic pass tries an operation.
#ifndef CODEGEN_SHAPES_H
#define CODEGEN_SHAPES_H

#include "codegen/builder.h"

const char *with_type(Builder *builder, const char *shape, Type type); // puts it in for each T

void add_with_variables(Builder *builder, const char *op, Type type);
void add_with_constant(Builder *builder, const char *op, Type type, Bits constant, Values operands);
void add_constant_first(Builder *builder, const char *op, Type type, const char *constants);

// An expression that has T wherever the type goes, and `width` parameters of that type.
void add_shape(Builder *builder, const char *shape, Type type, size_t width);

#endif
