#include "codegen/forms.h"

#include <string.h>

// The name of a place or a shape follows a colon, and may have any letter in it.
static const char *filled(Builder *builder, const char *form, const char *letters,
                          const char *const *values)
{
    Text text = {.arena = &builder->scratch};
    for (const char *at = form; *at;) {
        const char *letter = strchr(letters, *at);
        size_t length = *at == ':' ? strcspn(at, " )") : 1;
        if (letter)
            text_add(&text, values[letter - letters]);
        else
            text_add_bytes(&text, at, length);
        at += length;
    }
    return text_string(&text);
}

const char *with_type(Builder *builder, const char *form, Type type)
{
    return filled(builder, form, "T", WORDS(type_name(type)));
}

const char *with_operands(Builder *builder, const char *form, const char *first, const char *second)
{
    return filled(builder, form, "XY", WORDS(first, second));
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

void add_form(Builder *builder, const char *form, Type type, size_t width)
{
    Values values =
        width == 1 ? values_all(&builder->scratch, type) : values_few(&builder->scratch, type);
    Rows rows = rows_of(builder, values);
    if (width == 2)
        rows = rows_times(builder, rows, values);
    else if (width == 3)
        rows = rows_drawn(builder, (Type[]){type, type, type}, width, 24, 1);
    add_expression(builder, with_type(builder, form, type), rows);
}
