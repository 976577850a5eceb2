#include "codegen/shapes.h"

const char *with_type(Builder *builder, const char *shape, Type type)
{
    return replace_all(&builder->scratch, shape, "T", type_name(type));
}

void add_with_variables(Builder *builder, const char *op, Type type)
{
    Values values = values_some(&builder->scratch, type);
    const char *name = type_name(type);
    add_expression(builder, builder_text(builder, "(%s.%s %s:a0 %s:a1)", op, name, name, name),
                   rows_times(builder, rows_of(builder, values), values));
}

void add_with_constant(Builder *builder, const char *op, Type type, Bits constant, Values operands)
{
    const char *name = type_name(type);
    add_expression(builder,
                   builder_text(builder, "(%s.%s %s:a0 %s)", op, name, name,
                                builder_literal(builder, type, constant)),
                   rows_of(builder, operands));
}

void add_constant_first(Builder *builder, const char *op, Type type, const char *constants)
{
    const char *name = type_name(type);
    Values values = values_parse(&builder->scratch, type, constants);
    for (size_t i = 0; i < values.count; i++)
        add_expression(builder,
                       builder_text(builder, "(%s.%s %s %s:a0)", op, name,
                                    builder_literal(builder, type, values.items[i]), name),
                       rows_of(builder, values_few(&builder->scratch, type)));
}

void add_shape(Builder *builder, const char *shape, Type type, size_t width)
{
    Values values =
        width == 1 ? values_all(&builder->scratch, type) : values_few(&builder->scratch, type);
    Rows rows = rows_of(builder, values);
    if (width == 2)
        rows = rows_times(builder, rows, values);
    else if (width == 3)
        rows = rows_drawn(builder, (Type[]){type, type, type}, width, 24, 1);
    add_expression(builder, with_type(builder, shape, type), rows);
}
