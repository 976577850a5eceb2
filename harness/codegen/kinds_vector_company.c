// Vectors in company: many live at once, in calls, and in seeded random programs. A vector that is
// saved or spilt as if it were a double loses its upper half.
#include "base/random.h"
#include "codegen/kinds.h"
#include "codegen/vector_forms.h"

enum { FIRST_LIVE = 10, ROWS = 8, RANDOM_STEP = 4, TRIES = 8 };

// The first variables have a type each, so that any form finds its operands.
static Type type_at(size_t index)
{
    return (Type)(I8X16 + index % SCALAR_COUNT);
}

static const char *live(Builder *builder, size_t index)
{
    return builder_text(builder, "%s:v%zu", type_name(type_at(index)), FIRST_LIVE + index);
}

// Reals are made from integers, so that none is a NaN.
static const char *derived(Builder *builder, size_t index)
{
    Type type = type_at(index);
    bool is_real = type_is_real(type_of_lane(type));
    const char *pair =
        builder_text(builder, "(pair.%s (xor.i64 i64:a1 i64=%llu) (sub.i64 i64=%zu i64:a2))",
                     type_name(is_real ? I32X4 : type), (index + 1) * 0x100010101ULL, index);
    return is_real ? builder_text(builder, "(convert.%s %s)", type_name(type), pair) : pair;
}

static const char *set_all(Builder *builder, size_t count)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < count; i++)
        text_format(&text, "(set %s %s) ", live(builder, i), derived(builder, i));
    return text.bytes;
}

static const char *fold_all(Builder *builder, size_t count)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s ", fold_into(builder, "i64:v0", type_at(i), live(builder, i)));
    return text.bytes;
}

static const char *function(Builder *builder, const char *name, size_t count, const char *middle)
{
    return builder_text(
        builder,
        "(function.i64:%s (parameters i32:a0 i64:a1 i64:a2) (do %s %s %s (return i64:v0)))", name,
        set_all(builder, count), middle, fold_all(builder, count));
}

static bool add_around(Builder *builder, const char *label, size_t count, const char *helpers,
                       const char *middle)
{
    return add_program(
        builder, label,
        builder_text(builder, "%s %s", helpers, function(builder, "0", count, middle)),
        rows_drawn(builder, (Type[]){I32, I64, I64}, 3, ROWS, count));
}

// Each takes the place of the one before it of its type.
static const char *rotate_all(Builder *builder, size_t count)
{
    Text text = {.arena = &builder->scratch};
    for (size_t first = 0; first < SCALAR_COUNT && first + SCALAR_COUNT < count; first++) {
        const char *spare = live(builder, first + (count / SCALAR_COUNT + 1) * SCALAR_COUNT);
        text_format(&text, "(set %s %s) ", spare, live(builder, first));
        for (size_t at = first; at < count; at += SCALAR_COUNT)
            text_format(&text, "(set %s %s) ", live(builder, at),
                        at + SCALAR_COUNT < count ? live(builder, at + SCALAR_COUNT) : spare);
    }
    return text_string(&text);
}

// After every `period` vectors comes a double, which shares their registers.
static void add_call(Builder *builder, const char *callee, size_t count, size_t period)
{
    Text parameters = {.arena = &builder->scratch}, body = parameters, arguments = parameters;
    for (size_t i = 0; i < count; i++) {
        Type type = i % period == period - 1 ? F64 : type_at(i);
        const char *parameter = builder_text(builder, "%s:a%zu", type_name(type), i);
        text_format(&parameters, " %s", parameter);
        text_format(&body, "%s ", fold_into(builder, "i64:v0", type, parameter));
        text_format(&arguments, " %s", type == F64 ? "(convert.f64 i32:a0)" : live(builder, i));
    }
    add_around(
        builder, builder_text(builder, "%s-%zu-%zu", callee, count, period), count,
        builder_text(
            builder,
            "(%s.i8x16:sum (parameters%s) (do %s (return (pair.i8x16 i64:v0 (not.i64 i64:v0)))))",
            callee, parameters.bytes, body.bytes),
        builder_text(builder, "(set %s (call.i8x16:sum%s))", live(builder, 0), arguments.bytes));
}

// One of the `count` live variables that has this type.
static const char *draw_live(Builder *builder, Type type, size_t count, uint64_t *state)
{
    size_t first = (size_t)(type - I8X16);
    return live(builder,
                first + SCALAR_COUNT * random_below(state, (count - 1 - first) / SCALAR_COUNT + 1));
}

static const char *apply(Builder *builder, const VectorForm *form, size_t count, uint64_t *state)
{
    const char *operands[3] = {[1] = "i32:a0"};
    for (size_t i = 0; i < form->count; i++)
        operands[i] = draw_live(builder, form->operand, count, state);
    const char *value = vector_form_text(builder, form, operands);
    if (!type_is_vector(form->result))
        return fold_into(builder, "i64:v0", form->result, value);
    return builder_text(builder, "(set %s %s)", draw_live(builder, form->result, count, state),
                        value);
}

void generate_vector_pressure(Builder *builder)
{
    static const size_t counts[] = {6, 14, 20, 36};
    enum { FORMS_A_PROGRAM = 6, FULL = 34 };
    for (EACH(const size_t, count, counts, COUNT(counts))) {
        const char *rotation = rotate_all(builder, *count);
        const char *const middles[][3] = {
            {"helper", function(builder, "busy", 24, ""),
             "(set i64:v0 (call.i64:busy i32:a0 i64:a2 i64:a1))"},
            {"native", SPOILER, "(set i64:v0 (convert.i64 (call.i32:spoil i32:a0)))"},
            {"allocate", "", "(churn)"},
            {"floor", "",
             "(set i64:v0 (bits.i64 (floor.f64 (div.f64 (convert.f64 i32:a0) f64=3))))"},
            {"branch", "",
             builder_text(builder, "(if (lt.i32 i32:a0 i32=20) (do %s) (do))", rotation)},
            {"loop", "",
             builder_text(builder, "(loop i32:v2 (and.i32 i32:a0 i32=7) (do %s))", rotation)}};
        for (size_t i = 0; i < COUNT(middles); i++)
            add_around(builder, builder_text(builder, "%s-%zu", middles[i][0], *count), *count,
                       middles[i][1], middles[i][2]);
        for (const char *const *callee = WORDS("function", "native"); *callee; callee++) {
            add_call(builder, *callee, *count - 3, 3);
            add_call(builder, *callee, *count - 3, *count);
        }
    }
    // An operation that is several instructions needs spare registers, when there are none.
    VectorForms forms = vector_forms(&builder->scratch);
    uint64_t state = 0;
    for (size_t first = 0; first < forms.count; first += FORMS_A_PROGRAM) {
        Text text = {.arena = &builder->scratch};
        for (size_t i = first; i < forms.count && i < first + FORMS_A_PROGRAM; i++)
            text_format(&text, "%s ", apply(builder, &forms.items[i], FULL, &state));
        add_around(builder, builder_text(builder, "full-%s", forms.items[first].name), FULL, "",
                   text.bytes);
    }
}

static const char *random_statements(Builder *builder, const VectorForms *forms, size_t count,
                                     uint64_t *state)
{
    Text text = {.arena = &builder->scratch};
    for (size_t left = 3 + random_below(state, 10); left--;) {
        const char *statement =
            apply(builder, &forms->items[random_below(state, forms->count)], count, state);
        if (!random_below(state, 8)) {
            const char *first = draw_live(builder, U8X16, count, state);
            const char *second = draw_live(builder, U8X16, count, state);
            statement = builder_text(
                builder, "(set %s (shuffle.u8x16 %s %s %s))", first, second, first,
                shuffle_pattern(builder, random_below(state, (size_t)2 * PLAIN_PATTERNS)));
        }
        if (language_can_spell(builder->language, node_parse(&builder->scratch, statement)))
            text_format(&text, "%s ", statement);
    }
    return text_string(&text);
}

void generate_random_vectors(Builder *builder, uint64_t seed, size_t first, size_t count)
{
    uint64_t base = random_next(&seed);
    for (size_t number = first; number < first + count; number++) {
        uint64_t state = base ^ number * UINT64_C(0xd1342543de82ef95);
        builder->family = SIZE_MAX / 4 - number / RANDOM_FAMILY / RANDOM_STEP;
        for (int i = 0; i < TRIES && number % RANDOM_STEP == 0; i++) {
            VectorForms forms = vector_forms(&builder->scratch);
            size_t variables = SCALAR_COUNT + random_below(&state, 16);
            const char *plain = random_statements(builder, &forms, variables, &state);
            const char *repeated = random_statements(builder, &forms, variables, &state);
            if (add_around(builder, builder_text(builder, "%04zu", number), variables, "",
                           builder_text(builder, "%s (loop i32:v2 (and.i32 i32:a0 i32=3) (do %s))",
                                        plain, repeated)))
                break;
        }
        arena_free(&builder->scratch);
    }
}
