#include "codegen/kinds.h"

const Kind codegen_kinds[] = {
    {"arithmetic", generate_arithmetic}, {"overflow", generate_overflow},
    {"shift", generate_shift},           {"divide", generate_divide},
    {"compare", generate_compare},       {"convert", generate_convert},
    {"float", generate_float},           {"memory", generate_memory},
    {"switch", generate_switch},         {"pressure", generate_pressure},
    {"calls", generate_calls},           {"frames", generate_frames},
    {"loops", generate_loops},           {"exceptions", generate_exceptions},
    {"objects", generate_objects},       {0},
};

// The bits of a NaN are not defined, so it counts as 1. An odd multiplier loses no bit.
const char *fold_into(Builder *builder, const char *sum, Type type, const char *value)
{
    if (type_is_real(type)) {
        const char *wide = type == F64 ? value : builder_text(builder, "(convert.f64 %s)", value);
        value = builder_text(builder, "(bits.i64 (select.f64 (eq.f64 %s %s) %s f64=1))", wide, wide,
                             wide);
    } else if (type != I64) {
        value = builder_text(builder, "(convert.i64 %s)", value);
    }
    return builder_text(builder, "(set %s (add.i64 (mul.i64 %s i64=33) %s))", sum, sum, value);
}
