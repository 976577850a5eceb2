// The systematic pass over compares and switches.
#include "codegen/forms.h"
#include "codegen/kinds.h"

static const char *const predicates[] = {"eq", "ne", "lt", "le", "gt", "ge"};

// A compiler turns a branch round to suit its layout, so each condition is also tried with the
// taken side last, and negated. For reals, that is not the opposite condition.
typedef enum { AS_BRANCH, AS_VALUE, AS_SKIP, AS_SELECT, AS_NEGATED, FORM_COUNT } Form;

static void add_condition(Builder *builder, const char *condition, Form form, Rows rows)
{
    static const char *const before[] = {"(if ", "(return (truth.i32 ", "(set i32:v0 i32=5) (if ",
                                         "(return (select.i32 ", "(unless "};
    static const char *const after[] = {" (do (return i32=11)) (do)) (return i32=22)", "))",
                                        " (do) (do (set i32:v0 i32=9))) (return i32:v0)",
                                        " i32=-3 i32=300))",
                                        " (do (return i32=33))) (return i32=44)"};
    const Node *node = node_parse(&builder->scratch, condition);
    const char *label = builder_text(builder, "%s-%s", op_name(node->op), type_name(node->type));
    add_statements(builder, label, I32,
                   builder_text(builder, "%s%s%s", before[form], condition, after[form]), rows);
}

static void add_with_two_variables(Builder *builder, Type type)
{
    Values few = values_few(&builder->scratch, type), some = values_some(&builder->scratch, type);
    for (size_t i = 0; i < COUNT(predicates); i++)
        for (Form form = 0; form < FORM_COUNT; form++) {
            Values values = form <= AS_VALUE ? some : few;
            const char *condition = builder_text(builder, "(%s.T T:a0 T:a1)", predicates[i]);
            add_condition(builder, with_type(builder, condition, type), form,
                          rows_times(builder, rows_of(builder, values), values));
        }
}

static Values around(Builder *builder, Type type, Bits constant)
{
    Arena *arena = &builder->scratch;
    if (type_is_real(type)) {
        Values values = values_few(arena, type);
        values_add(arena, &values, constant);
        return values;
    }
    Values values = values_parse(arena, type, "7");
    const Bits near[] = {constant - 1,
                         constant,
                         constant + 1,
                         0 - constant,
                         ~constant,
                         constant ^ UINT64_C(1) << 32,
                         constant ^ UINT64_C(1) << 31,
                         constant ^ UINT64_C(1) << 63};
    for (size_t i = 0; i < COUNT(near); i++)
        values_add(arena, &values, bits_wrap(type, near[i]));
    return values;
}

// Zero gets every predicate, as CPUs have branches of their own for it. The other constants take
// the predicates in turn: one of equality or its opposite, and one of order.
static void add_with_constants(Builder *builder, Type type)
{
    Values constants = values_immediate(&builder->scratch, type);
    for (size_t i = 0; i < constants.count; i++)
        for (size_t j = 0; j < COUNT(predicates); j++) {
            Bits constant = constants.items[i];
            bool is_its_turn =
                j == 2 + (i + type) % 4 || (j == i % 2 && type != U32 && type != U64);
            if (constant && !is_its_turn)
                continue;
            const char *literal = builder_literal(builder, type, constant), *name = type_name(type);
            const char *condition =
                builder_text(builder, "(%s.%s %s:a0 %s)", predicates[j], name, name, literal);
            Rows rows = rows_of(builder, around(builder, type, constant));
            add_condition(builder, condition, i % 3 == 2 ? AS_VALUE : AS_BRANCH, rows);
            if (!constant)
                add_condition(builder, condition, AS_VALUE, rows);
            if (i % 12 == 0)
                add_condition(
                    builder,
                    builder_text(builder, "(%s.%s %s %s:a0)", predicates[j], name, literal, name),
                    AS_BRANCH, rows);
        }
}

// The flags of the operation before may stand in for the compare, but not where it overflows.
static void add_fused_tests(Builder *builder, Type type)
{
    Values values = values_few(&builder->scratch, type);
    Rows singles = rows_of(builder, values_all(&builder->scratch, type)),
         pairs = rows_times(builder, rows_of(builder, values), values);
    for (const char *const *op = WORDS("add", "sub", "and"); *op; op++)
        for (size_t i = 0; i < COUNT(predicates); i++)
            add_condition(
                builder,
                with_type(builder,
                          builder_text(builder, "(%s.T (%s.T T:a0 T:a1) T=0)", predicates[i], *op),
                          type),
                AS_BRANCH, pairs);
    Values masks =
        values_parse(&builder->scratch, type,
                     "1 0x80 0xff 0x8000 0xff00 0x80000000 0x100000000 0x8000000000000000 0x12345");
    for (size_t i = 0; i < masks.count; i++)
        add_condition(
            builder,
            with_type(builder,
                      builder_text(builder, "(%s.T (and.T T:a0 %s) T=0)", predicates[i % 2],
                                   builder_literal(builder, type, masks.items[i])),
                      type),
            AS_BRANCH, singles);
    add_condition(builder, with_type(builder, "(lt.T T:a0 (shl.T T:a1 i32=2))", type), AS_BRANCH,
                  pairs);
    add_condition(builder, with_type(builder, "(le.T (shr.T T:a0 i32=1) T:a1)", type), AS_BRANCH,
                  pairs);
}

void generate_compare(Builder *builder)
{
    for (Type type = I32; type < SCALAR_COUNT; type++) {
        add_with_two_variables(builder, type);
        add_with_constants(builder, type);
        add_form(builder, "(select.T (lt.T T:a0 T:a1) T:a1 T:a2)", type, 3);
    }
    add_fused_tests(builder, I32);
    add_fused_tests(builder, I64);
    for (Type type = F32; type <= F64; type++)
        for (size_t i = 0; i < COUNT(predicates); i++)
            add_condition(
                builder,
                with_type(builder, builder_text(builder, "(%s.T T:a0 T:a0)", predicates[i]), type),
                AS_BRANCH, rows_of(builder, values_few(&builder->scratch, type)));
}

// `count` cases, `step` apart from `first` on; and operands on each side of every one.
static void add_switch(Builder *builder, Type type, uint64_t first, uint64_t step, unsigned count)
{
    Arena *arena = &builder->scratch;
    Text text = {.arena = arena};
    Values operands = values_few(arena, type);
    text_format(&text, "(switch.%s %s:a0", type_name(type), type_name(type));
    for (unsigned i = 0; i < count; i++) {
        Bits label = bits_wrap(type, first + i * step);
        text_format(&text, " (case %s (do (set i32:v0 (xor.i32 (convert.i32 %s:a0) i32=%u))))",
                    builder_literal(builder, type, label), type_name(type), i * i * 37 + 11);
        for (Bits near = label - 1; near != label + 2; near++)
            values_add(arena, &operands, bits_wrap(type, near));
        values_add(arena, &operands, bits_wrap(type, label ^ UINT64_C(1) << 32));
    }
    text_add(&text, " (do (set i32:v0 i32=-1))) (return i32:v0)");
    add_statements(builder, builder_text(builder, "switch-%s", type_name(type)), I32, text.bytes,
                   rows_of(builder, operands));
}

void generate_switch(Builder *builder)
{
    for (Type type = 0; type <= U64; type++) {
        add_switch(builder, type, 0, 1, 3);
        add_switch(builder, type, 0, 1, 12);
        add_switch(builder, type, 120, 1, 7);
        add_switch(builder, type, 5, 13, 9);
        if (type_is_signed(type))
            add_switch(builder, type, (uint64_t)-4, 1, 9);
        if (type_width(type) >= 32) {
            add_switch(builder, type, 0x7ffffff8, 1, 8);
            add_switch(builder, type, 1, 0x1000001, 10);
        }
    }
    add_switch(builder, I32, 0, 1, 300);
}
