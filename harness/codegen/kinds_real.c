// The systematic pass over reals, and over conversions.
#include "codegen/forms.h"
#include "codegen/kinds.h"

static void add_real_operations(Builder *builder, Type type)
{
    Arena *arena = &builder->scratch;
    Values constants = values_immediate(arena, type);
    for (const char *const *op = WORDS("add", "sub", "mul", "div", "rem", "mod", "min", "max",
                                       "minimum", "maximum", "copysign");
         *op; op++)
        add_with_variables(builder, *op, type);
    for (const char *const *op = WORDS("add", "sub", "mul", "div"); *op; op++) {
        add_constant_first(builder, *op, type, "0 1 -2.5");
        for (size_t i = 0; i < constants.count; i++)
            add_with_constant(builder, *op, type, constants.items[i], values_few(arena, type));
    }
    for (const char *const *op = WORDS("neg", "abs", "sqrt", "floor", "ceil", "trunc", "round");
         *op; op++)
        add_form(builder, builder_text(builder, "(%s.T T:a0)", *op), type, 1);
}

// Each product is rounded before it is added, so a fused instruction gives another answer.
static void add_fused_reals(Builder *builder, Type type)
{
    const char *const *triples =
        WORDS("(add.T (mul.T T:a0 T:a1) T:a2)", "(add.T T:a2 (mul.T T:a0 T:a1))",
              "(sub.T (mul.T T:a0 T:a1) T:a2)", "(sub.T T:a2 (mul.T T:a0 T:a1))",
              "(add.T (add.T T:a0 T:a1) T:a2)", "(div.T (sub.T T:a2 T:a0) T:a1)");
    for (; *triples; triples++)
        add_form(builder, *triples, type, 3);
    for (const char *const *form = WORDS("(neg.T (mul.T T:a0 T:a1))", "(sub.T T:a1 T:a0)",
                                         "(div.T T:a1 T:a0)", "(neg.T (sub.T T:a0 T:a1))");
         *form; form++)
        add_form(builder, *form, type, 2);
    for (const char *const *form =
             WORDS("(sub.T T:a0 T:a0)", "(mul.T T:a0 T:a0)", "(neg.T (abs.T T:a0))");
         *form; form++)
        add_form(builder, *form, type, 1);
}

void generate_float(Builder *builder)
{
    for (Type type = F32; type <= F64; type++) {
        add_real_operations(builder, type);
        add_fused_reals(builder, type);
    }
}

static void add_conversion(Builder *builder, const char *expression, Type from)
{
    add_expression(builder, expression, rows_of(builder, values_all(&builder->scratch, from)));
}

// A constant alone has only to be loaded, in as many instructions as it takes.
static void add_constants(Builder *builder, Type type)
{
    Values constants = values_immediate(&builder->scratch, type);
    Values choices = {0};
    const char *name = type_name(type);
    enum { A_PROGRAM = 4 };
    for (int i = 0; i < A_PROGRAM; i++)
        values_add(&builder->scratch, &choices, (Bits)i);
    for (size_t first = 0; first < constants.count; first += A_PROGRAM) {
        Text text = {.arena = &builder->scratch};
        for (size_t i = 0; i < A_PROGRAM; i++)
            text_format(
                &text, "(if (eq.i32 i32:a0 i32=%zu) (do (return %s)) (do))", i,
                builder_literal(builder, type, constants.items[(first + i) % constants.count]));
        text_format(&text, "(return %s=0)", name);
        add_statements(builder, builder_text(builder, "constant-%s", name), type, text.bytes,
                       rows_of(builder, choices));
    }
}

// A 64-bit register may hold anything above a narrower value, until that is widened and used.
static void add_widened_results(Builder *builder)
{
    const char *const *forms = WORDS(
        "T:a0", "(add.T T:a0 T:a0)", "(sub.T T=5 T:a0)", "(mul.T T:a0 T=-3)", "(neg.T T:a0)",
        "(not.T T:a0)", "(xor.T T:a0 T=-256)", "(or.T T:a0 T=-0x80000000)", "(shl.T T:a0 i32=7)",
        "(shr.T T:a0 i32=1)", "(ror.T T:a0 i32=3)", "(bswap.T T:a0)", "(div.T T:a0 T=3)");
    for (; *forms; forms++)
        for (Type type = I32; type <= U32; type++) {
            add_form(builder, builder_text(builder, "(add.i64 (convert.i64 %s) i64=1)", *forms),
                     type, 1);
            add_form(builder, builder_text(builder, "(add.f64 (convert.f64 %s) f64=0.5)", *forms),
                     type, 1);
        }
}

void generate_convert(Builder *builder)
{
    static const Type same_width[][2] = {{I32, F32}, {F32, I32}, {I64, F64}, {F64, I64}};
    for (Type from = 0; from < SCALAR_COUNT; from++)
        for (Type to = 0; to < SCALAR_COUNT; to++) {
            if (from == to)
                continue;
            const char *converted =
                builder_text(builder, "(convert.%s %s:a0)", type_name(to), type_name(from));
            add_conversion(builder, converted, from);
            if (type_is_real(from) && to >= I32 && to <= U64)
                add_conversion(builder,
                               builder_text(builder, "(convert-saturated.%s %s:a0)", type_name(to),
                                            type_name(from)),
                               from);
            // Returning a narrow value may tidy it up, and going on with it does not.
            if (type_width(to) < 64 && type_width(from) >= 32)
                add_conversion(builder,
                               builder_text(builder, "(convert.%s %s)",
                                            type_is_real(to) ? "f64" : "i64", converted),
                               from);
        }
    for (size_t i = 0; i < COUNT(same_width); i++)
        add_conversion(builder,
                       builder_text(builder, "(bits.%s %s:a0)", type_name(same_width[i][1]),
                                    type_name(same_width[i][0])),
                       same_width[i][0]);
    for (const char *const *op = WORDS("floor", "ceil", "round"); *op; op++)
        add_conversion(builder, builder_text(builder, "(convert.i32 (%s.f64 f64:a0))", *op), F64);
    add_widened_results(builder);
    add_constants(builder, I32);
    add_constants(builder, I64);
    add_constants(builder, F32);
    add_constants(builder, F64);
}
