#include "codegen/kinds.h"

const Kind codegen_kinds[] = {
    {"arithmetic", .generate = generate_arithmetic},
    {"overflow", .generate = generate_overflow},
    {"shift", .generate = generate_shift},
    {"divide", .generate = generate_divide},
    {"compare", .generate = generate_compare},
    {"convert", .generate = generate_convert},
    {"float", .generate = generate_float},
    {"memory", .generate = generate_memory},
    {"switch", .generate = generate_switch},
    {"pressure", .generate = generate_pressure},
    {"calls", .generate = generate_calls},
    {"frames", .generate = generate_frames},
    {"loops", .generate = generate_loops},
    {"exceptions", .generate = generate_exceptions},
    {"objects", .generate = generate_objects, .needs = "a [place] that is collected"},
    {"limits", generate_limits, .is_bulky = true},
    {"distance", generate_distance, .is_bulky = true},
    {"crossed", generate_crossed, .is_bulky = true},
    {"shapes", generate_shapes, .is_bulky = true, .needs = "files in shapes/"},
    {"vector", generate_vector, .is_bulky = true},
    {"vector-pressure", generate_vector_pressure, .is_bulky = true},
    {0},
};

static const char *fold_vector(Builder *builder, const char *sum, Type type, const char *value)
{
    Text text = {.arena = &builder->scratch};
    Type lane = type_of_lane(type);
    for (int i = 0; i < (type_is_real(lane) ? type_lane_count(type) : 2); i++) {
        Type piece = type_is_real(lane) ? lane : I64;
        const char *taken =
            builder_text(builder, "(%s.%s %s i32=%d)", piece == I64 ? "half" : "lane",
                         type_name(piece), value, i);
        text_format(&text, "%s%s", i ? " " : "", fold_into(builder, sum, piece, taken));
    }
    return text.bytes;
}

// The bits of a NaN are not defined, so it counts as 1. An odd multiplier loses no bit.
const char *fold_into(Builder *builder, const char *sum, Type type, const char *value)
{
    if (type_is_vector(type))
        return fold_vector(builder, sum, type, value);
    if (type_is_real(type)) {
        const char *wide = type == F64 ? value : builder_text(builder, "(convert.f64 %s)", value);
        value = builder_text(builder, "(bits.i64 (select.f64 (eq.f64 %s %s) %s f64=1))", wide, wide,
                             wide);
    } else if (type != I64) {
        value = builder_text(builder, "(convert.i64 %s)", value);
    }
    return builder_text(builder, "(set %s (add.i64 (mul.i64 %s i64=33) %s))", sum, sum, value);
}
