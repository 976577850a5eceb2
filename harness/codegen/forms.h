// The forms in which the systematic pass tries an operation.
#ifndef CODEGEN_FORMS_H
#define CODEGEN_FORMS_H

#include "codegen/builder.h"

const char *with_type(Builder *builder, const char *form, Type type); // puts it in for each T
// Puts them in for each X and each Y.
const char *with_operands(Builder *builder, const char *form, const char *first,
                          const char *second);

void add_with_variables(Builder *builder, const char *op, Type type);
void add_with_constant(Builder *builder, const char *op, Type type, Bits constant, Values operands);
void add_constant_first(Builder *builder, const char *op, Type type, const char *constants);

// An expression that has T wherever the type goes, and `width` parameters of that type.
void add_form(Builder *builder, const char *form, Type type, size_t width);

#endif
