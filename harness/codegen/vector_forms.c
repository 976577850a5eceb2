#include "codegen/vector_forms.h"

#include "base/random.h"

#include <string.h>

#define SIGNED "i8x16 i16x8 i32x4 i64x2"
#define UNSIGNED "u8x16 u16x8 u32x4 u64x2"
#define REAL "f32x4 f64x2"
#define NARROW "i8x16 u8x16 i16x8 u16x8"
#define WIDENED "i8x16>i16x8 u8x16>u16x8 i16x8>i32x4 u16x8>u32x4 i32x4>i64x2 u32x4>u64x2"

// FROM>TO is for an operation that gives another type than it takes.
static const struct {
    const char *names, *types;
} table[] = {
    {"add sub neg abs", SIGNED " " REAL},
    {"mul", "i16x8 i32x4 i64x2 " REAL},
    {"div sqrt floor ceil trunc round minimum maximum", REAL},
    {"min max", NARROW " i32x4 u32x4 " REAL},
    {"and or xor not and-not blend", "u8x16 i32x4"},
    {"shl-masked", SIGNED},
    {"shr-masked", SIGNED " " UNSIGNED},
    {"popcount swizzle", "u8x16"},
    {"add-saturated sub-saturated", NARROW},
    {"average", "u8x16 u16x8"},
    {"mul-q15", "i16x8"},
    {"convert convert-high product-low product-high", WIDENED},
    {"add-pairs", "i8x16>i16x8 u8x16>u16x8 i16x8>i32x4 u16x8>u32x4"},
    {"dot", "i16x8>i32x4"},
    {"narrow", "i16x8>i8x16 i16x8>u8x16 i32x4>i16x8 i32x4>u16x8"},
    {"convert", "i32x4>f32x4 u32x4>f32x4 i32x4>f64x2 u32x4>f64x2 f32x4>f64x2 f64x2>f32x4"},
    {"convert-saturated", "f32x4>i32x4 f32x4>u32x4 f64x2>i32x4 f64x2>u32x4"},
    {"bits", "i8x16>u8x16 u8x16>i16x8 i16x8>u16x8 u16x8>i32x4 i32x4>u32x4 u32x4>i64x2 i64x2>u64x2 "
             "u64x2>i8x16 i64x2>u8x16 u8x16>i32x4"},
    {"mask-eq mask-ne mask-lt mask-le mask-gt mask-ge", SIGNED " f32x4>i32x4 f64x2>i64x2"},
    {"mask-lt mask-le mask-gt mask-ge", "u8x16>i8x16 u16x8>i16x8 u32x4>i32x4"},
    {"all sign-bits", "i8x16>i32 i16x8>i32 i32x4>i32 i64x2>i32"},
    {"any", "u8x16>i32"},
};

static VectorForm form_of(const char *name, const char *types)
{
    VectorForm form = {name, .has_scalar = ends_with(name, "-masked")};
    const char *result = strchr(types, '>') ? strchr(types, '>') + 1 : types;
    type_parse(types, strcspn(types, ">"), &form.operand);
    type_parse(result, strlen(result), &form.result);
    for (Op op = 0; op < OP_COUNT; op++)
        if (equal(op_name(op), name))
            form.count = op_operands(op) - form.has_scalar;
    return form;
}

VectorForms vector_forms(Arena *arena)
{
    VectorForms forms = {0};
    for (size_t i = 0; i < COUNT(table); i++) {
        Strings names = split_words(arena, table[i].names),
                types = split_words(arena, table[i].types);
        for (EACH(const char *, name, names.items, names.count))
            for (EACH(const char *, type, types.items, types.count))
                *APPEND(arena, forms.items, forms.count) = form_of(*name, *type);
    }
    return forms;
}

const char *vector_form_text(Builder *builder, const VectorForm *form, const char *const *operands)
{
    Text text = {.arena = &builder->scratch};
    text_format(&text, "(%s.%s", form->name, type_name(form->result));
    for (size_t i = 0; i < form->count + form->has_scalar; i++)
        text_format(&text, " %s", operands[i]);
    text_add(&text, ")");
    return text.bytes;
}

Vector vector_drawn(Builder *builder, Type type, size_t rare, uint64_t *state)
{
    Type lane = type_of_lane(type);
    Values values = values_all(&builder->scratch, lane);
    Vector vector = {0};
    for (int i = 0; i < type_lane_count(type); i++) {
        int small = (int)random_below(state, 24) - 7;
        Bits bits =
            type_is_real(lane) ? bits_of_real(lane, small * 1.25) : bits_of_small(lane, small);
        if (random_below(state, 8) < rare)
            bits = values.items[random_below(state, values.count)];
        vector_set_lane(type, &vector, i, bits);
    }
    return vector;
}

// Which of the 2 * count lanes of both operands goes to this place.
static size_t source_lane(size_t way, size_t place, size_t count)
{
    size_t side = place % 2 * count;
    const size_t sources[] = {
        place / 2 + side,             // the low halves, interleaved
        count / 2 + place / 2 + side, // the high halves
        2 * place,                    // the even lanes
        2 * place + 1,                // the odd ones
        place - place % 2 + side,     // transposed
        (place | 1) + side,
        count - 1 - place, // reversed
        place ^ 1,         // swapped in pairs
        (place ^ 3) % count,
        place + side,                                      // blended
        count - 1,                                         // one lane everywhere
        place % (count / 2) + place / (count / 2) * count, // the low halves, side by side
    };
    return sources[way];
}

const char *shuffle_pattern(Builder *builder, size_t number)
{
    enum { WAYS = 12, BY_LANES = 4 * WAYS };
    Vector pattern = {0};
    uint64_t state = number;
    size_t size = (size_t)1 << number % 4, lane = 0;
    for (size_t at = 0; at < 16; at++) {
        if (at % size == 0)
            lane = number < BY_LANES ? source_lane(number / 4, at / size, 16 / size)
                                     : random_below(&state, (number % 3 ? 32 : 16) / size);
        bool slides = number >= BY_LANES && number < PLAIN_PATTERNS;
        vector_set_lane(U8X16, &pattern, (int)at,
                        slides ? at + number - BY_LANES + 1 : lane * size + at % size);
    }
    return vector_text(&builder->scratch, U8X16, pattern);
}
