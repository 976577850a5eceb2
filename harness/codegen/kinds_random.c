// Seeded random programs. Operands are kept where every language defines the answer, so that few
// rows are lost. Each draw is a statement of its own, as C leaves the order of arguments open.
#include "base/random.h"
#include "codegen/kinds.h"
#include "codegen/mutate.h"

enum {
    MOST_VARIABLES = 24,
    MOST_PARAMETERS = 5,
    FIRST_COUNTER = 40,
    ROWS = 24,
    TRIES = 12,
    ELEMENTS = 4
};

typedef struct {
    Builder *builder;
    uint64_t state;
    Type types[MOST_VARIABLES]; // of the parameters, and then of the locals
    size_t parameter_count, variable_count;
    int loops;       // how many are open
    bool has_helper; // the function `helper` has been written, and takes the same parameters
    Type helper_result;
    bool uses_memory[SCALAR_COUNT];
    bool is_helper;
} Writer;

static size_t draw(Writer *writer, size_t limit)
{
    return random_below(&writer->state, limit);
}

static const char *draw_word(Writer *writer, const char *words)
{
    Strings list = split_words(&writer->builder->scratch, words);
    return list.items[draw(writer, list.count)];
}

static bool can_spell(Writer *writer, const char *text)
{
    return language_can_spell(writer->builder->language,
                              node_parse(&writer->builder->scratch, text));
}

// Mostly the types that a language computes in.
static Type draw_type(Writer *writer)
{
    static const Type usual[] = {I32, I32, I32, I64, I64, F64, F64, U32, U64, F32};
    return draw(writer, 6) ? usual[draw(writer, COUNT(usual))] : (Type)draw(writer, I32);
}

static const char *variable(Writer *writer, size_t index)
{
    bool is_parameter = index < writer->parameter_count;
    return builder_text(writer->builder, "%s:%c%zu", type_name(writer->types[index]),
                        is_parameter ? 'a' : 'v', is_parameter ? index : index + 1);
}

static const char *literal(Writer *writer, Type type)
{
    Values values = values_immediate(&writer->builder->scratch, type);
    Bits bits = values.items[draw(writer, values.count)];
    if (!type_is_real(type) && !draw(writer, 4))
        bits = bits_wrap(type, random_next(&writer->state));
    return builder_literal(writer->builder, type, bits);
}

// `value` is used more than once, so it is to be short.
static const char *converted(Writer *writer, const char *value, Type from, Type to)
{
    Builder *builder = writer->builder;
    if (from == to)
        return value;
    if (!type_is_real(from) || type_is_real(to))
        return builder_text(builder, "(convert.%s %s)", type_name(to), value);
    const char *wide = converted(writer, value, from, F64);
    const char *whole = builder_text(
        builder, "(convert.i32 (select.f64 (lt.f64 (abs.f64 %s) f64=2e9) %s f64=3))", wide, wide);
    return converted(writer, whole, I32, to);
}

static const char *leaf(Writer *writer, Type type)
{
    if (writer->loops && !draw(writer, 6))
        return converted(
            writer, builder_text(writer->builder, "i32:v%d", FIRST_COUNTER + writer->loops - 1),
            I32, type);
    size_t index = draw(writer, writer->variable_count);
    for (int i = 0; i < 4 && writer->types[index] != type; i++)
        index = draw(writer, writer->variable_count);
    return converted(writer, variable(writer, index), writer->types[index], type);
}

static const char *expression(Writer *writer, Type type, int depth);

static const char *operand(Writer *writer, Type type, int depth)
{
    return draw(writer, 3) ? expression(writer, type, depth) : literal(writer, type);
}

static const char *condition(Writer *writer, int depth)
{
    Type type = (Type)(I32 + draw(writer, SCALAR_COUNT - I32));
    const char *predicate = draw_word(writer, "eq ne lt le gt ge lt ge");
    const char *left = expression(writer, type, depth), *right = operand(writer, type, depth);
    return builder_text(writer->builder, "(%s.%s %s %s)", predicate, type_name(type), left, right);
}

static const char *integer_operation(Writer *writer, Type type, int depth)
{
    Builder *builder = writer->builder;
    const char *name = type_name(type), *left = expression(writer, type, depth);
    size_t choice = draw(writer, 10);
    if (choice == 0)
        return builder_text(builder, "(%s.%s %s)", draw_word(writer, "neg not bswap"), name, left);
    if (choice <= 2) {
        const char *op = draw_word(writer, "shl shr shr rol ror");
        if (draw(writer, 3))
            return builder_text(builder, "(%s.%s %s i32=%zu)", op, name, left,
                                draw(writer, (size_t)type_width(type)));
        return builder_text(builder, "(%s.%s %s (and.i32 %s i32=%d))", op, name, left,
                            leaf(writer, I32), type_width(type) - 1);
    }
    if (choice == 3) {
        const char *op = draw_word(writer, "div rem mod");
        if (draw(writer, 2))
            return builder_text(builder, "(%s.%s %s %s=%zu)", op, name, left, name,
                                2 + draw(writer, 1000));
        return builder_text(builder, "(%s.%s %s (or.%s (and.%s %s %s=32767) %s=1))", op, name, left,
                            name, name, leaf(writer, type), name, name);
    }
    const char *op = draw_word(writer, "add add sub sub mul and or xor xor min max");
    return builder_text(builder, "(%s.%s %s %s)", op, name, left, operand(writer, type, depth));
}

static const char *real_operation(Writer *writer, Type type, int depth)
{
    const char *name = type_name(type), *left = expression(writer, type, depth);
    if (!draw(writer, 4))
        return builder_text(writer->builder, "(%s.%s %s)",
                            draw_word(writer, "neg abs sqrt floor ceil"), name, left);
    const char *op = draw_word(writer, "add add sub sub mul div");
    return builder_text(writer->builder, "(%s.%s %s %s)", op, name, left,
                        operand(writer, type, depth));
}

// Each type has elements of its own, which the function fills as it starts.
static const char *element(Writer *writer, Type type)
{
    writer->uses_memory[type] = true;
    if (draw(writer, 2))
        return builder_text(writer->builder, "i32=%zu i32=%d", draw(writer, ELEMENTS),
                            (int)type * 1000);
    return builder_text(writer->builder, "(and.i32 %s i32=%d) i32=%d", leaf(writer, I32),
                        ELEMENTS - 1, (int)type * 1000);
}

static const char *helper_call(Writer *writer, Type type)
{
    Text text = {.arena = &writer->builder->scratch};
    text_format(&text, "(call.%s:helper", type_name(type));
    for (size_t i = 0; i < writer->parameter_count; i++)
        text_format(&text, " %s", operand(writer, writer->types[i], 0));
    text_add(&text, ")");
    return text.bytes;
}

static const char *any_expression(Writer *writer, Type type, int depth)
{
    Builder *builder = writer->builder;
    size_t choice = draw(writer, 16);
    if (choice == 0) {
        const char *test = condition(writer, 0), *chosen = expression(writer, type, depth);
        return builder_text(builder, "(select.%s %s %s %s)", type_name(type), test, chosen,
                            operand(writer, type, depth));
    }
    if (choice == 1 && type == I32)
        return builder_text(builder, "(truth.i32 %s)", condition(writer, depth));
    if (choice == 2 && !writer->is_helper)
        return builder_text(builder, "(load.%s %s)", type_name(type), element(writer, type));
    if (choice <= 6 && writer->has_helper && type == writer->helper_result)
        return helper_call(writer, type);
    if (choice <= 4 || type_width(type) < 32) {
        Type from = (Type)(I32 + draw(writer, U64 - I32 + 1));
        return converted(writer, expression(writer, from, depth), from, type);
    }
    return type_is_real(type) ? real_operation(writer, type, depth)
                              : integer_operation(writer, type, depth);
}

// It is never a constant.
static const char *expression(Writer *writer, Type type, int depth)
{
    for (int i = 0; depth > 0 && i < TRIES; i++) {
        const char *text = any_expression(writer, type, depth - 1);
        if (can_spell(writer, text))
            return text;
        depth = i ? 1 : depth;
    }
    return leaf(writer, type);
}

static const char *block(Writer *writer, size_t count, int depth);

static const char *loop(Writer *writer, int depth)
{
    int counter = FIRST_COUNTER + writer->loops;
    const char *count = draw(writer, 2) ? "i32=9"
                                        : builder_text(writer->builder, "(and.i32 i32:a0 i32=%zu)",
                                                       3 + 4 * draw(writer, 2));
    writer->loops++;
    const char *body = block(writer, 2 + draw(writer, 3), depth);
    const char *way_out =
        draw(writer, 3)
            ? ""
            : builder_text(writer->builder, "(if %s (do (break)) (do))", condition(writer, 1));
    writer->loops--;
    return builder_text(writer->builder, "(loop i32:v%d %s (do %s %s))", counter, count, body,
                        way_out);
}

static const char *statement(Writer *writer, int depth)
{
    Builder *builder = writer->builder;
    size_t choice = draw(writer, 12);
    if (choice <= 1 && depth) {
        const char *test = condition(writer, 1),
                   *then = block(writer, 1 + draw(writer, 3), depth - 1);
        return builder_text(builder, "(if %s (do %s) (do %s))", test, then,
                            block(writer, draw(writer, 3), depth - 1));
    }
    if (choice == 2 && depth)
        return loop(writer, depth - 1);
    size_t target =
        writer->parameter_count + draw(writer, writer->variable_count - writer->parameter_count);
    Type type = writer->types[target];
    const char *value = expression(writer, type, 1 + (int)draw(writer, 3));
    if (choice == 3 && !writer->is_helper)
        return builder_text(builder, "(store.%s %s %s)", type_name(type), element(writer, type),
                            value);
    return builder_text(builder, "(set %s %s)", variable(writer, target), value);
}

static const char *block(Writer *writer, size_t count, int depth)
{
    Text text = {.arena = &writer->builder->scratch};
    for (size_t i = 0; i < count; i++)
        text_format(&text, " %s", statement(writer, depth));
    return text_string(&text);
}

static const char *memory_filled(Writer *writer)
{
    Text text = {.arena = &writer->builder->scratch};
    for (Type type = 0; type < SCALAR_COUNT; type++)
        for (int i = 0; writer->uses_memory[type] && i < ELEMENTS; i++)
            text_format(&text, "(store.%s i32=%d i32=%d %s) ", type_name(type), i, (int)type * 1000,
                        literal(writer, type));
    return text_string(&text);
}

static const char *function(Writer *writer, const char *name, Type result, size_t locals,
                            size_t statements)
{
    Builder *builder = writer->builder;
    Text parameters = {.arena = &builder->scratch}, body = parameters;
    for (size_t i = 0; i < writer->parameter_count; i++)
        text_format(&parameters, " %s", variable(writer, i));
    for (writer->variable_count = writer->parameter_count; locals--; writer->variable_count++) {
        Type type = writer->types[writer->variable_count] = draw_type(writer);
        text_format(&body, "(set %s %s) ", variable(writer, writer->variable_count),
                    expression(writer, type, 1));
    }
    text_add(&body, block(writer, statements, 2));
    for (size_t i = writer->parameter_count; i < writer->variable_count && !writer->is_helper; i++)
        text_add(&body, fold_into(builder, "i64:v0", writer->types[i], variable(writer, i)));
    const char *returned = writer->is_helper ? expression(writer, result, 2) : "i64:v0";
    return builder_text(builder, "(function.%s:%s (parameters%s) (do %s%s (return %s)))",
                        type_name(result), name, parameters.bytes, memory_filled(writer),
                        body.bytes, returned);
}

static bool add_random_program(Builder *builder, uint64_t state, const char *label)
{
    Writer writer = {.builder = builder, .state = state, .types = {I32}};
    writer.parameter_count = 2 + draw(&writer, MOST_PARAMETERS - 1);
    for (size_t i = 1; i < writer.parameter_count; i++)
        writer.types[i] = draw_type(&writer);
    const char *helper = "";
    if (draw(&writer, 2)) {
        writer.is_helper = true;
        writer.helper_result = draw_type(&writer);
        helper = function(&writer, "helper", writer.helper_result, 2, 2);
        writer.is_helper = false;
        writer.has_helper = true;
    }
    size_t locals = 3 + draw(&writer, MOST_VARIABLES - MOST_PARAMETERS - 3);
    const char *entry = function(&writer, "0", I64, locals, 3 + draw(&writer, 8));
    Rows rows =
        rows_drawn(builder, writer.types, writer.parameter_count, ROWS, random_next(&writer.state));
    return add_program(builder, label, builder_text(builder, "%s %s", helper, entry), rows);
}

// The latest that were kept have had the fewest turns, so they get half.
void generate_varied(Builder *builder, Checks kept, uint64_t seed, size_t first, size_t count)
{
    enum { LATEST = 20 };
    for (size_t number = first; number < first + count; number++) {
        builder->family = SIZE_MAX / 2 - number / RANDOM_FAMILY;
        uint64_t state = seed ^ number * UINT64_C(0xd1342543de82ef95);
        for (int i = 0; i < TRIES; i++) {
            size_t among = number % 2 && kept.count > LATEST ? LATEST : kept.count;
            const char *text = kept.items[kept.count - 1 - random_below(&state, among)].text;
            if (add_mutant(builder, builder_text(builder, "%04zu", number), text, &state))
                break;
        }
        arena_free(&builder->scratch);
    }
}

void generate_random(Builder *builder, uint64_t seed, size_t first, size_t count)
{
    uint64_t base = random_next(&seed);
    for (size_t number = first; number < first + count; number++) {
        builder->family = SIZE_MAX - number / RANDOM_FAMILY;
        uint64_t state = base ^ number * UINT64_C(0xd1342543de82ef95);
        for (int i = 0; i < TRIES; i++)
            if (add_random_program(builder, random_next(&state),
                                   builder_text(builder, "%04zu", number)))
                break;
        arena_free(&builder->scratch);
    }
}
