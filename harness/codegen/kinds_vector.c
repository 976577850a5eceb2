// The systematic pass over vectors. Each operand is made of two parameters, its low half first.
#include "base/hash.h"
#include "codegen/forms.h"
#include "codegen/kinds.h"
#include "codegen/vector_forms.h"

enum { ROWS = 36, DRAWN_PATTERNS = 24 };

static const char *const pairs[] = {"(pair.T i64:a0 i64:a1)", "(pair.T i64:a2 i64:a3)",
                                    "(pair.T i64:a4 i64:a5)"};

// The rows grow stranger, and some have operands that agree, or that are all zero or all ones.
static Rows rows_for(Builder *builder, Type type, size_t count)
{
    Rows rows = {.width = 2 * count};
    uint64_t state = type;
    for (size_t i = 0; i < ROWS; i++) {
        Bits row[2 * COUNT(pairs)];
        for (size_t j = 0; j < count; j++) {
            Vector vector = vector_drawn(builder, type, i / 4, &state);
            if (i % 12 == 7 && j == i / 12 % 2)
                vector.low = vector.high =
                    type_is_real(type_of_lane(type)) || i < 12 ? 0 : UINT64_MAX;
            row[2 * j] = j && i % 6 == 5 ? row[0] : vector.low;
            row[2 * j + 1] = vector.high;
        }
        rows_add(&builder->scratch, &rows, row);
    }
    return rows;
}

// `before` is statements. T stands for `type` in both texts.
static void add_after(Builder *builder, const char *before, const char *value, Type type, Rows rows)
{
    value = with_type(builder, value, type);
    const Node *node = node_parse(&builder->scratch, value);
    const char *label = builder_text(builder, "%s-%s", op_name(node->op), type_name(type));
    const char *kept = builder_text(builder, "%s:v1", type_name(node->type));
    const char *statements = builder_text(builder, "(return %s)", value);
    if (type_is_vector(node->type))
        statements = builder_text(builder, "(set %s %s) %s (return i64:v0)", kept, value,
                                  fold_into(builder, "i64:v0", node->type, kept));
    add_statements(builder, label, type_is_vector(node->type) ? I64 : node->type,
                   builder_text(builder, "%s %s", with_type(builder, before, type), statements),
                   rows);
}

static void add_value(Builder *builder, const char *value, Type type, Rows rows)
{
    add_after(builder, "", value, type, rows);
}

static void add_shifts(Builder *builder, const VectorForm *form)
{
    Arena *arena = &builder->scratch;
    int width = type_width(type_of_lane(form->operand));
    Values counts = values_parse(
        arena, I32, format(arena, "3 0 1 %d %d %d 130 -1", width - 1, width, width + 2));
    Rows rows = rows_for(builder, form->operand, 1);
    add_value(builder, vector_form_text(builder, form, WORDS(pairs[0], "i32:a2")), form->operand,
              rows_times(builder, rows, counts));
    for (EACH(const Bits, count, counts.items, counts.count))
        add_value(
            builder,
            vector_form_text(builder, form, WORDS(pairs[0], builder_literal(builder, I32, *count))),
            form->operand, rows);
}

// A CPU has instructions of its own for a zero, and makes other constants in several ways.
static void add_form_with_constants(Builder *builder, const VectorForm *form)
{
    Type type = form->operand;
    uint64_t state = hash_text(type, form->name);
    const char *zero = vector_text(&builder->scratch, type, (Vector){0});
    const char *mixed =
        vector_text(&builder->scratch, type,
                    vector_drawn(builder, type, type_is_real(type_of_lane(type)) ? 0 : 4, &state));
    const char *const choices[][2] = {
        {pairs[0], zero}, {zero, pairs[0]}, {pairs[0], mixed}, {"T:v2", "T:v2"}};
    for (size_t i = 0; i < COUNT(choices); i++)
        add_after(builder, i + 1 == COUNT(choices) ? "(set T:v2 (pair.T i64:a0 i64:a1))" : "",
                  vector_form_text(builder, form, choices[i]), type, rows_for(builder, type, 1));
}

static void add_lanes(Builder *builder, Type type)
{
    Type lane = type_of_lane(type);
    Values values = values_few(&builder->scratch, lane);
    const char *name = type_name(lane);
    Rows rows = rows_for(builder, type, 1), few = {rows.values + 2 * (ROWS - 4), 2, 4};
    add_value(builder, builder_text(builder, "(splat.T %s:a0)", name), type,
              rows_of(builder, values));
    for (int i = 0; i < type_lane_count(type); i++) {
        add_value(builder, builder_text(builder, "(lane.%s %s i32=%d)", name, pairs[0], i), type,
                  rows);
        if (type_is_signed(lane) || type_is_real(lane))
            add_value(builder,
                      builder_text(builder, "(with-lane.T %s i32=%d %s:a2)", pairs[0], i, name),
                      type, rows_times(builder, few, values));
    }
}

// The same in each lane, as an instruction may hold it.
static void add_constants(Builder *builder, Type type)
{
    Type lane = type_of_lane(type);
    Values values = values_immediate(&builder->scratch, lane);
    for (size_t i = 0; i < values.count; i += 3) {
        Vector vector = {0};
        for (int j = 0; j < type_lane_count(type); j++)
            vector_set_lane(type, &vector, j, values.items[i]);
        add_value(builder,
                  builder_text(builder, "(sub.T %s %s)",
                               vector_text(&builder->scratch, type, vector), pairs[0]),
                  type, rows_for(builder, type, 1));
    }
}

// One side goes by the constant and the other by an index, as for a scalar.
static void add_accesses(Builder *builder, Type type, int element)
{
    Rows rows = rows_times(builder, rows_for(builder, type, 1),
                           (Values){(Bits[]){bits_of_small(I32, element)}, 1});
    add_after(builder, builder_text(builder, "(store.T i32:a2 i32=0 %s)", pairs[0]),
              builder_text(builder, "(load.T i32=0 i32=%d)", 16 * element), type, rows);
    add_after(builder, builder_text(builder, "(store.T i32=0 i32=%d %s)", 16 * element, pairs[0]),
              "(load.T i32:a2 i32=0)", type, rows);
}

void generate_vector(Builder *builder)
{
    static const int elements[] = {0,   1,   -1,   15,   16,   127,  128,
                                   255, 256, 2047, 2048, 4095, 4096, -17};
    VectorForms forms = vector_forms(&builder->scratch);
    for (EACH(const VectorForm, form, forms.items, forms.count)) {
        if (form->has_scalar) {
            add_shifts(builder, form);
            continue;
        }
        add_value(builder, vector_form_text(builder, form, pairs), form->operand,
                  rows_for(builder, form->operand, form->count));
        if (form->count == 2)
            add_form_with_constants(builder, form);
    }
    for (Type type = I8X16; type < TYPE_COUNT; type++) {
        add_lanes(builder, type);
        if (type_is_signed(type_of_lane(type)))
            add_constants(builder, type);
    }
    for (size_t i = 0; i < COUNT(elements); i++)
        add_accesses(builder, (Type)(I8X16 + i % SCALAR_COUNT), elements[i]);
    for (size_t i = 0; i < PLAIN_PATTERNS + DRAWN_PATTERNS; i++) {
        const char *pattern = shuffle_pattern(builder, i);
        add_value(builder,
                  builder_text(builder, "(shuffle.T %s %s %s)", pairs[0], pairs[1], pattern), U8X16,
                  rows_for(builder, U8X16, 2));
        if (i % 2)
            add_after(builder, "(set T:v2 (pair.T i64:a0 i64:a1))",
                      builder_text(builder, "(shuffle.T T:v2 T:v2 %s)", pattern), U8X16,
                      rows_for(builder, U8X16, 1));
    }
}
