// The systematic pass over integers: arithmetic, overflow checks, shifts and division.
#include "codegen/arithmetic.h"
#include "codegen/forms.h"
#include "codegen/kinds.h"

static const Type wide_types[] = {I32, U32, I64, U64}, signed_types[] = {I32, I64};

// What a compiler may turn into one instruction, or must keep apart because two operands are one.
static void add_fused_arithmetic(Builder *builder, Type type)
{
    const char *const *pairs = WORDS(
        "(and.T T:a0 (not.T T:a1))", "(or.T T:a0 (not.T T:a1))", "(xor.T T:a0 (not.T T:a1))",
        "(not.T (or.T T:a0 T:a1))", "(not.T (and.T T:a0 T:a1))", "(sub.T T:a1 T:a0)",
        "(add.T (add.T T:a0 T:a1) T=100)", "(add.T T:a0 (mul.T T:a1 T=8))",
        "(neg.T (mul.T T:a0 T:a1))", "(sub.T (sub.T T:a0 T:a1) T:a0)",
        "(add.T T:a0 (convert.T (convert.i8 T:a1)))", "(add.T T:a0 (convert.T (convert.u8 T:a1)))",
        "(sub.T T:a0 (convert.T (convert.i16 T:a1)))",
        "(sub.T T:a0 (convert.T (convert.u16 T:a1)))");
    for (; *pairs; pairs++)
        add_form(builder, *pairs, type, 2);
    for (const char *const *form = WORDS("(add.T T:a0 T:a0)", "(mul.T T:a0 T:a0)", "(neg.T T:a0)",
                                         "(not.T T:a0)", "(abs.T T:a0)");
         *form; form++)
        add_form(builder, *form, type, 1);
    add_form(builder, "(add.T (mul.T T:a0 T:a1) T:a2)", type, 3);
    add_form(builder, "(sub.T T:a2 (mul.T T:a0 T:a1))", type, 3);
    add_form(builder, "(sub.T (mul.T T:a0 T:a1) T:a2)", type, 3);
}

// Operands that are widened first: a long multiply, or in Lua a sum that may leave 32 bits.
static void add_widened(Builder *builder, const char *op, Type from, Type to)
{
    Values values = values_some(&builder->scratch, from);
    const char *narrow = type_name(from), *wide = type_name(to);
    add_expression(builder,
                   builder_text(builder, "(%s.%s (convert.%s %s:a0) (convert.%s %s:a1))", op, wide,
                                wide, narrow, wide, narrow),
                   rows_times(builder, rows_of(builder, values), values));
}

static void add_narrow(Builder *builder, const char *op, Type type)
{
    Values values = values_few(&builder->scratch, type);
    const char *name = type_name(type);
    add_expression(builder,
                   builder_text(builder,
                                "(convert.%s (%s.i32 (convert.i32 %s:a0) (convert.i32 %s:a1)))",
                                name, op, name, name),
                   rows_times(builder, rows_of(builder, values), values));
}

void generate_arithmetic(Builder *builder)
{
    Arena *arena = &builder->scratch;
    for (const char *const *op = WORDS("add", "sub", "mul", "and", "or", "xor"); *op; op++) {
        for (EACH(const Type, type, wide_types, COUNT(wide_types)))
            add_with_variables(builder, *op, *type);
        // The sign makes no difference to these instructions, so their constants are tried once.
        for (EACH(const Type, type, signed_types, COUNT(signed_types))) {
            Values constants = values_immediate(arena, *type);
            for (size_t i = 0; i < constants.count; i++)
                add_with_constant(builder, *op, *type, constants.items[i],
                                  values_few(arena, *type));
        }
    }
    for (EACH(const Type, type, wide_types, COUNT(wide_types))) {
        add_with_variables(builder, "min", *type);
        add_with_variables(builder, "max", *type);
        add_with_variables(builder, "mul-high", *type);
        for (const char *const *form =
                 WORDS("(clz.T T:a0)", "(ctz.T T:a0)", "(popcount.T T:a0)",
                       "(clz.T (shr.T T:a0 i32=13))", "(ctz.T (shl.T T:a0 i32=21))");
             *form; form++)
            add_form(builder, *form, *type, 1);
    }
    for (EACH(const Type, type, signed_types, COUNT(signed_types))) {
        add_constant_first(builder, "sub", *type, "0 1 255 257 -1 32767 -32769 0x100000000");
        add_fused_arithmetic(builder, *type);
    }
    for (const char *const *op = WORDS("add", "sub", "mul"); *op; op++) {
        add_widened(builder, *op, I32, I64);
        add_widened(builder, *op, U32, U64);
        for (Type type = I8; type <= U16; type++)
            add_narrow(builder, *op, type);
    }
}

// Operands on each side of where `op` with the constant leaves the type.
static Values around_overflow(Builder *builder, Type type, Bits constant)
{
    Arena *arena = &builder->scratch;
    Values values = values_parse(arena, type, "7 0 -1");
    Bits least = integer_bound(type, true), greatest = integer_bound(type, false);
    uint64_t size = type_is_signed(type) && constant >> 63 ? 0 - constant : constant;
    const Bits edges[] = {greatest - size, least + size - 1, size ? greatest / size : 0};
    for (size_t i = 0; i < COUNT(edges); i++) {
        values_add(arena, &values, bits_wrap(type, edges[i]));
        values_add(arena, &values, bits_wrap(type, edges[i] + 1));
    }
    return values;
}

static void add_checked_conversions(Builder *builder)
{
    for (Type from = 0; from < SCALAR_COUNT; from++)
        for (Type to = 0; to <= U64; to++)
            if (from != to)
                add_expression(builder,
                               builder_text(builder, "(convert-checked.%s %s:a0)", type_name(to),
                                            type_name(from)),
                               rows_of(builder, values_all(&builder->scratch, from)));
}

// A language that holds its reals as integers while it can has to notice when they no longer fit.
static void add_exact_arithmetic(Builder *builder, const char *op)
{
    Values constants = values_parse(&builder->scratch, I32, "1 -1 2 255 4096 -32769 0x7fffffff");
    add_widened(builder, op, I32, F64);
    for (size_t i = 0; i < constants.count; i++)
        add_expression(builder,
                       builder_text(builder, "(%s.f64 (convert.f64 i32:a0) f64=%d)", op,
                                    (int)constants.items[i]),
                       rows_of(builder, around_overflow(builder, I32, constants.items[i])));
}

void generate_overflow(Builder *builder)
{
    for (const char *const *op = WORDS("add", "sub", "mul"); *op; op++) {
        const char *checked = builder_text(builder, "%s-checked", *op);
        for (EACH(const Type, type, wide_types, COUNT(wide_types))) {
            Values constants = values_parse(&builder->scratch, *type,
                                            "1 -1 2 255 -32769 0x7fffffff -0x80000000 0x100000000");
            add_with_variables(builder, checked, *type);
            for (size_t i = 0; i < constants.count; i++)
                add_with_constant(builder, checked, *type, constants.items[i],
                                  around_overflow(builder, *type, constants.items[i]));
        }
        add_exact_arithmetic(builder, *op);
    }
    add_expression(builder, "(neg.f64 (convert.f64 i32:a0))",
                   rows_of(builder, values_all(&builder->scratch, I32)));
    add_checked_conversions(builder);
}

static void add_shifts(Builder *builder, const char *op, Type type)
{
    Arena *arena = &builder->scratch;
    const char *name = type_name(type);
    Values counts = values_parse(arena, I32, "5 0 1 8 16 31 32 33 47 63 64 65 255 256 -1");
    Rows operands = rows_of(builder, values_few(arena, type));
    add_expression(builder, builder_text(builder, "(%s.%s %s:a0 i32:a1)", op, name, name),
                   rows_times(builder, operands, counts));
    add_expression(
        builder,
        builder_text(builder, "(%s.%s %s i32:a0)", op, name,
                     builder_literal(builder, type, bits_wrap(type, 0x8000000180000003))),
        rows_of(builder, counts));
    for (size_t i = 0; i < counts.count; i++) {
        int count = (int)counts.items[i];
        // A masked shift by a count that is in range is the plain one.
        if (count < 70 && (count >= type_width(type) || count < 0) == ends_with(op, "-masked"))
            add_expression(builder,
                           builder_text(builder, "(%s.%s %s:a0 i32=%d)", op, name, name, count),
                           operands);
    }
}

void generate_shift(Builder *builder)
{
    for (EACH(const Type, type, wide_types, COUNT(wide_types))) {
        for (const char *const *op = WORDS("shl", "shr", "shl-masked", "shr-masked", "rol", "ror");
             *op; op++)
            add_shifts(builder, *op, *type);
        const char *const *pairs =
            WORDS("(add.T T:a0 (shl.T T:a1 i32=3))", "(add.T (shl.T T:a1 i32=2) T:a0)",
                  "(sub.T T:a0 (shr.T T:a1 i32=7))", "(sub.T (shl.T T:a0 i32=5) T:a1)",
                  "(xor.T T:a0 (shr.T T:a1 i32=31))", "(and.T T:a0 (ror.T T:a1 i32=9))",
                  "(or.T (shl.T T:a0 i32=12) (shr.T T:a1 i32=20))",
                  "(add.T T:a0 (shl.T T:a0 (and.i32 (convert.i32 T:a1) i32=15)))");
        for (; *pairs; pairs++)
            add_form(builder, *pairs, *type, 2);
        const char *const *singles =
            WORDS("(bswap.T T:a0)", "(and.T (shr.T T:a0 i32=5) T=1023)",
                  "(shl.T (and.T T:a0 T=255) i32=9)", "(shr.T (shl.T T:a0 i32=7) i32=12)",
                  "(shr.T (shl.T T:a0 i32=12) i32=7)", "(shr.T (shl.T T:a0 i32=24) i32=24)",
                  "(not.T (shl.T T:a0 i32=4))");
        for (; *singles; singles++)
            add_form(builder, *singles, *type, 1);
    }
    add_form(builder, "(bswap.T T:a0)", U16, 1);
}

static Values around_multiples(Builder *builder, Type type, Bits divisor)
{
    Values values = values_few(&builder->scratch, type);
    const Bits near[] = {divisor - 1, divisor, 0 - divisor, 1 - divisor, divisor * 5 + 1};
    for (size_t i = 0; i < COUNT(near); i++)
        values_add(&builder->scratch, &values, bits_wrap(type, near[i]));
    return values;
}

void generate_divide(Builder *builder)
{
    for (EACH(const Type, type, wide_types, COUNT(wide_types))) {
        Values divisors = values_parse(
            &builder->scratch, *type,
            "1 2 3 7 10 16 -1 -2 -7 641 4096 65537 0x7fffffff -0x80000000 0x100000000 0x123456789");
        for (const char *const *op = WORDS("div", "rem", "mod"); *op; op++) {
            add_with_variables(builder, *op, *type);
            add_constant_first(builder, *op, *type, "1000 -0x80000000");
            for (size_t i = 0; i < divisors.count; i++)
                add_with_constant(builder, *op, *type, divisors.items[i],
                                  around_multiples(builder, *type, divisors.items[i]));
        }
        add_form(builder, "(div-checked.T T:a0 T:a1)", *type, 2);
        add_form(builder, "(rem-checked.T T:a0 T:a1)", *type, 2);
        add_form(builder, "(div-checked.T T:a0 T=-1)", *type, 1);
        add_form(builder, "(xor.T (div.T T:a0 T:a1) (add.T (rem.T T:a0 T:a1) T:a1))", *type, 2);
    }
}
