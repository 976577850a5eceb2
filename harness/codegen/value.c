#include "codegen/value.h"

#include "base/real.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int width;
    bool is_signed;
} types[TYPE_COUNT] = {{"i8", 8, true},       {"u8", 8, false},      {"i16", 16, true},
                       {"u16", 16, false},    {"i32", 32, true},     {"u32", 32, false},
                       {"i64", 64, true},     {"u64", 64, false},    {"f32", 32, false},
                       {"f64", 64, false},    {"", 0, false},        {"i8x16", 128, false},
                       {"u8x16", 128, false}, {"i16x8", 128, false}, {"u16x8", 128, false},
                       {"i32x4", 128, false}, {"u32x4", 128, false}, {"i64x2", 128, false},
                       {"u64x2", 128, false}, {"f32x4", 128, false}, {"f64x2", 128, false}};

const char *type_name(Type type)
{
    return types[type].name;
}

bool type_parse(const char *name, size_t length, Type *type)
{
    for (Type each = 0; each < TYPE_COUNT; each++)
        if (strlen(types[each].name) == length && memcmp(types[each].name, name, length) == 0) {
            *type = each;
            return true;
        }
    return false;
}

int type_width(Type type)
{
    return types[type].width;
}

bool type_is_real(Type type)
{
    return type == F32 || type == F64;
}

bool type_is_signed(Type type)
{
    return types[type].is_signed;
}

bool type_is_vector(Type type)
{
    return type >= I8X16;
}

Type type_of_lane(Type vector)
{
    return (Type)(vector - I8X16);
}

Type type_of_lanes(Type scalar)
{
    return (Type)(scalar + I8X16);
}

int type_lane_count(Type vector)
{
    return type_width(vector) / type_width(type_of_lane(vector));
}

Bits vector_lane(Type type, Vector vector, int index)
{
    Type lane = type_of_lane(type);
    int at = index * type_width(lane);
    return bits_wrap(lane, (at < 64 ? vector.low : vector.high) >> at % 64);
}

void vector_set_lane(Type type, Vector *vector, int index, Bits bits)
{
    int width = type_width(type_of_lane(type)), at = index * width;
    uint64_t mask = UINT64_MAX >> (64 - width) << at % 64;
    Bits *half = at < 64 ? &vector->low : &vector->high;
    *half = (*half & ~mask) | (bits << at % 64 & mask);
}

Bits bits_wrap(Type type, uint64_t integer)
{
    uint64_t sign = UINT64_C(1) << (type_width(type) - 1), low = integer & (sign * 2 - 1);
    return type_is_signed(type) ? (low ^ sign) - sign : low;
}

// The sign of a NaN differs between machines, and the programs must not.
Bits bits_of_real(Type type, double real)
{
    if (isnan(real))
        return type == F32 ? 0x7fc00000 : UINT64_C(0x7ff8000000000000);
    return type == F32 ? (Single){.real = (float)real}.bits : (Double){.real = real}.bits;
}

double bits_to_real(Type type, Bits bits)
{
    return type == F32 ? (Single){.bits = (uint32_t)bits}.real : (Double){.bits = bits}.real;
}

Bits bits_of_small(Type type, int number)
{
    if (type_is_vector(type))
        type = type_of_lane(type);
    return type_is_real(type) ? bits_of_real(type, number) : bits_wrap(type, (uint64_t)number);
}

bool bits_are_nan(Type type, Bits bits)
{
    return type_is_real(type) && isnan(bits_to_real(type, bits));
}

bool bits_agree(Type type, Bits a, Bits b)
{
    return a == b || (bits_are_nan(type, a) && bits_are_nan(type, b));
}

const char *bits_text(Arena *arena, Type type, Bits bits)
{
    if (type_is_signed(type))
        return format(arena, "%" PRId64, (int64_t)bits);
    if (!type_is_real(type))
        return format(arena, "%" PRIu64, bits);
    if (bits_are_nan(type, bits))
        return "nan";
    double real = bits_to_real(type, bits);
    const char *brief = format(arena, "%.15g", real);
    return strtod(brief, NULL) == real ? brief : format(arena, "%.17g", real);
}

Bits bits_parse(Type type, const char *text, char **end)
{
    if (type_is_real(type))
        return bits_of_real(type, strtod(text, end));
    return bits_wrap(type, strtoull(text, end, 0));
}
