// What is otherwise tried apart, tried together: each operation, place and shape in its crossings,
// each operation on each place, and accesses side by side.
#include "codegen/crossing.h"
#include "codegen/crowd.h"
#include "codegen/forms.h"
#include "codegen/kinds.h"

#include <string.h>

static const char *label_of(Builder *builder, const char *form, Type type)
{
    return builder_text(builder, "%.*s-%s", (int)strcspn(form + 1, ". "), form + 1,
                        type_name(type));
}

static void cross_operations(Builder *builder, size_t *number)
{
    for (Type type = I32; type < SCALAR_COUNT; type++) {
        Strings forms = crossed_forms(builder, type);
        for (size_t i = 0; i < forms.count; i++, ++*number) {
            Crossed crossed = {label_of(builder, forms.items[i], type), forms.items[i],
                               .type = type};
            for (size_t crossing = 0; crossing < CROSSINGS; crossing++)
                add_crossing(builder, &crossed, *number, crossing);
        }
    }
}

// The place's types and their operations take turns.
static void cross_place(Builder *builder, const Place *place, size_t number)
{
    Type type = (Type)(number % SCALAR_COUNT);
    for (size_t crossing = 0; crossing < CROSSINGS; crossing++) {
        Strings forms = {0};
        for (int tries = 0; tries < SCALAR_COUNT && !forms.count; tries++) {
            type = (Type)((type + 3) % SCALAR_COUNT);
            if (place_holds(place, type))
                forms = crossed_forms(builder, type);
        }
        if (!forms.count)
            return;
        Crossed crossed = {builder_text(builder, "%s-%s", place->name, type_name(type)),
                           forms.items[(number * CROSSINGS + crossing) % forms.count], type,
                           .place = place};
        add_crossing(builder, &crossed, number, crossing);
    }
}

// Each operation has a slot of its own, since a load that is used twice is folded into neither use.
static void add_operations_on(Builder *builder, const Place *place, Type type)
{
    Strings forms = crossed_forms(builder, type);
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < forms.count; i++) {
        bool has_room = place->slots > CROWD_INDEX + forms.count;
        const char *slot =
            has_room ? builder_text(builder, "(add.i32 i32:a1 i32=%zu)", i) : "i32=0";
        const char *got = builder_text(builder, "(get.T:%s i32=%zu)", place->name,
                                       has_room ? CROWD_INDEX + i : 0);
        const char *value =
            with_type(builder, with_operands(builder, forms.items[i], got, "T:a4"), type);
        Type result = node_parse(&builder->scratch, value)->type;
        const char *kept = builder_text(builder, "%s:v%d", type_name(result), 1 + (int)result);
        // An exception would hide all the others' results.
        if (!strstr(value, "-checked"))
            text_format(&text, "(put.T:%s %s T:a3) (set %s %s) %s ", place->name, slot, kept, value,
                        fold_into(builder, "i64:v0", result, kept));
    }
    const char *function = builder_text(
        builder,
        "(function.i64:0 (parameters i32:a0 i32:a1 f64:a2 T:a3 T:a4) (do %s (return i64:v0)))",
        text_string(&text));
    if (forms.count)
        add_program(
            builder, builder_text(builder, "all-on-%s-%s", place->name, type_name(type)),
            with_type(builder, function, type),
            crowd_rows(builder, rows_drawn(builder, (Type[]){type, type}, 2, CROWD_ROWS / 2, 1)));
}

// A CPU may do two accesses through one pointer in one instruction, whose offset has less reach.
static void add_pairs(Builder *builder, Type type, int element, bool is_downwards)
{
    int size = type_width(type) / 8, first = element * size,
        second = first + (is_downwards ? -size : size);
    Text text = {.arena = &builder->scratch};
    text_format(&text, "(store.T i32:a1 i32=%d T:a3) (store.T i32:a1 i32=%d T:a4) ", first, second);
    text_format(&text, "(set T:v1 (load.T (and.i32 i32:a1 i32=7) i32=%d)) ", first);
    text_format(&text, "(set T:v2 (load.T (and.i32 i32:a1 i32=7) i32=%d)) ", second);
    text_format(&text, "%s %s ", fold_into(builder, "i64:v0", type, "T:v1"),
                fold_into(builder, "i64:v0", type, "T:v2"));
    text_format(&text, "(set T:v1 (load.T i32=%d i32=%d)) %s", CROWD_INDEX, second,
                fold_into(builder, "i64:v0", type, "T:v1"));
    const char *function = builder_text(
        builder,
        "(function.i64:0 (parameters i32:a0 i32:a1 f64:a2 T:a3 T:a4) (do %s (return i64:v0)))",
        text.bytes);
    add_program(
        builder, builder_text(builder, "pair-%s", type_name(type)),
        with_type(builder, function, type),
        crowd_rows(builder, rows_drawn(builder, (Type[]){type, type}, 2, CROWD_ROWS / 2, 3)));
}

void generate_crossed(Builder *builder)
{
    static const Type paired[] = {I32, I64, F32, F64};
    static const int elements[] = {0, 63, 64, -64, -65, 31, 255};
    const Language *language = builder->language;
    size_t number = 0;
    cross_operations(builder, &number);
    for (EACH(const Place, place, language->places, language->place_count)) {
        cross_place(builder, place, number++);
        for (Type type = 0; type < SCALAR_COUNT; type++)
            if (place_holds(place, type))
                add_operations_on(builder, place, type);
    }
    for (size_t i = 0; i < COUNT(paired); i++)
        for (size_t j = 0; j < COUNT(elements); j++) {
            add_pairs(builder, paired[i], elements[j], false);
            add_pairs(builder, paired[i], elements[j], true);
        }
}

// Each is tried alone, and in the crossing that has the most integers. The first of a family is also
// tried with fewer.
void generate_shapes(Builder *builder)
{
    const Shapes *shapes = &builder->language->shapes;
    for (size_t i = 0; i < shapes->count; i++) {
        const Shape *shape = &shapes->items[i];
        Crossed crossed = {shape->family, builder_text(builder, "(shape.i32:%s X Y)", shape->name),
                           I32, .operands = shape_operands(&builder->scratch, CROWD_ROWS - 2)};
        add_statements(builder, shape->family, I32,
                       builder_text(builder, "(return (shape.i32:%s i32:a0 i32:a1))", shape->name),
                       shape_operands(&builder->scratch, SIZE_MAX));
        if (shape->is_alone)
            continue;
        add_crossing(builder, &crossed, i, FULLEST_CROSSING);
        if (!i || !equal(shape->family, shape[-1].family))
            add_crossing(builder, &crossed, i, 1 + i % (CROSSINGS - 2));
    }
}
