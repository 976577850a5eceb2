#include "codegen/crowd.h"

enum { FIRST_LIVE = 10 };

static const char *integer_type(Crowd crowd)
{
    return crowd.is_wide ? "i64" : "i32";
}

// The integers come first.
static const char *member(Builder *builder, Crowd crowd, size_t index)
{
    return builder_text(builder, "%s:v%zu", index < crowd.integers ? integer_type(crowd) : "f64",
                        FIRST_LIVE + index);
}

const char *crowd_set(Builder *builder, Crowd crowd)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < crowd.integers + crowd.reals; i++) {
        text_format(&text, "(set %s ", member(builder, crowd, i));
        if (i >= crowd.integers)
            text_format(&text, "(add.f64 f64:a2 f64=%zu.5)) ", i * 3);
        else if (crowd.is_wide)
            text_format(&text, "(sub.i64 (convert.i64 i32:a0) i64=%llu)) ",
                        (i + 1) * 0x100000101ULL);
        else
            text_format(&text, "(xor.i32 i32:a0 i32=%zu)) ", i * 0x1213 + 0x85);
    }
    return text_string(&text);
}

const char *crowd_step(Builder *builder, Crowd crowd)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < crowd.integers + crowd.reals; i++) {
        const char *value = member(builder, crowd, i), *type = integer_type(crowd);
        if (i < crowd.integers)
            text_format(&text, "(set %s (add.%s %s %s=%zu)) ", value, type, value, type, i + 1);
        else
            text_format(&text, "(set %s (add.f64 %s f64=0.5)) ", value, value);
    }
    return text_string(&text);
}

static void add_rotation(Builder *builder, Text *text, Crowd crowd, size_t first, size_t end,
                         const char *spare)
{
    if (end < first + 2)
        return;
    text_format(text, "(set %s %s) ", spare, member(builder, crowd, first));
    for (size_t i = first; i < end; i++)
        text_format(text, "(set %s %s) ", member(builder, crowd, i),
                    i + 1 < end ? member(builder, crowd, i + 1) : spare);
}

const char *crowd_rotate(Builder *builder, Crowd crowd, size_t most)
{
    Text text = {.arena = &builder->scratch};
    add_rotation(builder, &text, crowd, 0, crowd.integers < most ? crowd.integers : most,
                 crowd.is_wide ? "i64:v8" : "i32:v8");
    add_rotation(builder, &text, crowd, crowd.integers,
                 crowd.integers + (crowd.reals < most ? crowd.reals : most), "f64:v9");
    return text_string(&text);
}

// Each bank is summed in its own type, which is far less code than a sum of 64 bits in some languages.
// The order matters in both, so two values that change places show.
const char *crowd_fold(Builder *builder, Crowd crowd)
{
    Text text = {.arena = &builder->scratch};
    const char *type = integer_type(crowd);
    const char *sum = crowd.is_wide ? "i64:v0" : "i32:v2";
    for (size_t i = 0; i < crowd.integers + crowd.reals; i++) {
        const char *value = member(builder, crowd, i);
        if (i < crowd.integers)
            text_format(&text, "(set %s (%s.%s %s %s)) ", sum, i % 2 ? "sub" : "xor", type, value,
                        sum);
        else
            text_format(&text, "(set f64:v1 (sub.f64 %s (div.f64 f64:v1 f64=1.25))) ", value);
    }
    if (crowd.integers && !crowd.is_wide)
        text_add(&text, "(set i64:v0 (sub.i64 i64:v0 (convert.i64 i32:v2))) ");
    if (crowd.reals)
        text_add(&text, "(set i64:v0 (sub.i64 (bits.i64 f64:v1) i64:v0)) ");
    return text_string(&text);
}

Rows crowd_rows(Builder *builder, Rows more)
{
    static const int seeds[CROWD_ROWS] = {20, 7, -54, 3, 0x7fffffff, 41, -0x12345679, 64};
    enum { OWN = 3 };
    Rows rows = {.width = OWN + more.width};
    Bits *row = arena_alloc(&builder->scratch, rows.width * sizeof *row);
    for (size_t i = 0; i < (more.width ? more.count : CROWD_ROWS); i++) {
        row[0] = bits_of_small(I32, seeds[i % CROWD_ROWS]);
        row[1] = CROWD_INDEX;
        row[2] = bits_of_real(F64, (double)(i * i) * 3 - 10.25);
        for (size_t j = 0; j < more.width; j++)
            row[OWN + j] = rows_at(&more, i)[j];
        rows_add(&builder->scratch, &rows, row);
    }
    return rows;
}
