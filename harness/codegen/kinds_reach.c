// Programs that go to the ends of what a CPU's instructions can span, and of what a runtime compiles.
#include "codegen/crowd.h"
#include "codegen/kinds.h"

enum { BRANCHES = 62, BYTES_A_STATEMENT = 20, FEW = 200, SOME = 2000 };

typedef enum { ON_BIT, ON_ZERO, ON_COMPARE, ON_REAL, TEST_COUNT } Test;

// It has a constant of its own, which a CPU may keep in a pool at some distance from the code.
static void add_filler(Text *text, size_t index, bool is_real)
{
    if (is_real)
        text_format(text, "(set f64:v1 (sub.f64 f64=%zu.3 f64:v1)) ", index);
    else
        text_format(text, "(set i64:v0 (sub.i64 i64=%llu i64:v0)) ",
                    (unsigned long long)(index + 1) * 0x9e3779b97f4a7c15ULL >> 2);
}

static void add_test(Text *text, Test test, size_t branch)
{
    if (test == ON_BIT)
        text_format(text, "(ne.i64 (and.i64 i64:a1 i64=%llu) i64=0)", 1ULL << branch);
    else if (test == ON_ZERO)
        text_format(text, "(eq.i32 (xor.i32 i32:a0 i32=%zu) i32=0)", branch);
    else if (test == ON_COMPARE)
        text_format(text, "(le.i32 i32:a0 i32=%zu)", branch);
    else
        text_format(text, "(lt.f64 f64:a2 f64=%zu.5)", branch);
}

// The first row takes no branch.
static Rows rows_for_branches(Builder *builder)
{
    Rows rows = {.width = 3};
    for (size_t branch = BRANCHES + 1; branch--;)
        rows_add(&builder->scratch, &rows,
                 (Bits[]){branch, UINT64_C(1) << branch, bits_of_real(F64, (double)branch)});
    return rows;
}

// All the branches leave one loop, so they have distances all the way up to its length, on both sides
// of any reach below that. A store keeps a compiler from summing the constants itself.
static void add_branches(Builder *builder, size_t length, Test test)
{
    Text text = {.arena = &builder->scratch};
    const char *keep = "(store.i64 (and.i32 i32:a0 i32=1) i32=0 i64:v0) ";
    if (!language_can_spell(builder->language, node_parse(&builder->scratch, keep)))
        keep = "(set i64:v0 (xor.i64 i64:v0 i64:a1)) ";
    for (size_t i = 0, branch = 0; i < length || branch < BRANCHES; i++) {
        if (branch < BRANCHES && i >= branch * length / BRANCHES) {
            text_add(&text, "(if ");
            add_test(&text, test == TEST_COUNT ? (Test)(branch % TEST_COUNT) : test, branch);
            text_add(&text, " (do (break)) (do)) ");
            branch++;
        }
        if (i % 3 == 2)
            text_add(&text, i % 2 ? keep : "(set i64:v0 (xor.i64 i64:v0 i64:a1)) ");
        add_filler(&text, i, i % 8 == 7);
    }
    const char *function = builder_text(
        builder,
        "(function.i64:0 (parameters i32:a0 i64:a1 f64:a2) (do (set f64:v1 f64:a2) (loop i32:v2 "
        "(add.i32 (and.i32 i32:a0 i32=1) i32=2) (do %s)) (return (sub.i64 (bits.i64 f64:v1) "
        "i64:v0))))",
        text.bytes);
    add_program(builder, builder_text(builder, "branches-%zu", length), function,
                rows_for_branches(builder));
}

// Each function calls one that stands far before it, so a call spans each distance up to all the code.
static void add_far_calls(Builder *builder, size_t count)
{
    enum { STATEMENTS = 24, STRIDE = 7919 };
    Text text = {.arena = &builder->scratch}, calls = text;
    for (size_t i = 0; i < count; i++) {
        text_format(&text,
                    "(function.i64:far%zu (parameters i32:a0 i64:a1) (do (set i64:v0 i64:a1) ", i);
        for (size_t j = 0; j < STATEMENTS; j++) {
            add_filler(&text, i * STATEMENTS + j, false);
            if (j % 2)
                text_add(&text, "(set i64:v0 (xor.i64 i64:v0 i64:a1)) ");
        }
        if (i)
            text_format(
                &text,
                "(if (gt.i32 i32:a0 i32=0) (do (set i64:v0 (call.i64:far%zu i32=0 i64:v0))) (do)) ",
                STRIDE % i);
        text_add(&text, "(return i64:v0))) ");
        text_format(&calls, "(set i64:v0 (call.i64:far%zu i32:a0 i64:v0)) ", i);
    }
    text_format(
        &text,
        "(function.i64:0 (parameters i32:a0 i64:a1) (do (set i64:v0 i64:a1) %s (return i64:v0)))",
        calls.bytes);
    add_program(builder, builder_text(builder, "functions-%zu", count), text.bytes,
                (Rows){(Bits[]){1, 7, 0, UINT64_MAX}, 2, 2});
}

void generate_distance(Builder *builder)
{
    const Language *language = builder->language;
    size_t far = language->branch_reach / BYTES_A_STATEMENT * 9 / 8;
    far = far < language->most_statements ? far : language->most_statements;
    for (Test test = 0; test < TEST_COUNT; test++) {
        add_branches(builder, BRANCHES, test);
        add_branches(builder, FEW, test);
    }
    add_branches(builder, SOME < language->most_statements ? SOME : language->most_statements,
                 TEST_COUNT);
    if (far > SOME)
        add_branches(builder, far, TEST_COUNT);
    if (language->most_functions)
        add_far_calls(builder, language->most_functions);
}

static const char *carrying(Builder *builder, Crowd crowd)
{
    return builder_text(builder, "%s (loop i32:v3 i32=24 (do %s)) %s", crowd_set(builder, crowd),
                        crowd_step(builder, crowd), crowd_fold(builder, crowd));
}

static const char *carried_reals(Builder *builder, size_t size)
{
    return carrying(builder, (Crowd){.reals = size});
}

static const char *carried_integers(Builder *builder, size_t size)
{
    return carrying(builder, (Crowd){.integers = size});
}

static const char *carried_wide(Builder *builder, size_t size)
{
    return carrying(builder, (Crowd){size, .is_wide = true});
}

static const char *rotated_values(Builder *builder, size_t size)
{
    Crowd crowd = {size / 2, .reals = size - size / 2};
    return builder_text(builder, "%s (loop i32:v3 i32=24 (do %s)) %s", crowd_set(builder, crowd),
                        crowd_rotate(builder, crowd, size), crowd_fold(builder, crowd));
}

static const char *across_exit(Builder *builder, Crowd crowd)
{
    return builder_text(
        builder, "%s (if (eq.i32 (and.i32 i32:a0 i32=3) i32=3) (do (set i64:v0 i64=5)) (do)) %s",
        crowd_set(builder, crowd), crowd_fold(builder, crowd));
}

static const char *live_reals(Builder *builder, size_t size)
{
    return across_exit(builder, (Crowd){.reals = size});
}

static const char *live_integers(Builder *builder, size_t size)
{
    return across_exit(builder, (Crowd){.integers = size});
}

static const char *constants(Builder *builder, size_t size)
{
    Text text = {.arena = &builder->scratch};
    text_add(&text, "(set f64:v1 f64:a2) ");
    for (size_t i = 0; i < size; i++)
        add_filler(&text, i, true);
    return builder_text(builder, "%s (set i64:v0 (bits.i64 f64:v1))", text.bytes);
}

static const char *statements(Builder *builder, size_t size)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < size; i++)
        text_format(&text, "(set i32:v2 (%s i32:a0)) ",
                    i % 2 ? "xor.i32 i32:v2" : "sub.i32 (shl.i32 i32:v2 i32=1)");
    return builder_text(builder, "%s (set i64:v0 (convert.i64 i32:v2))", text.bytes);
}

// Each row leaves at another place.
static const char *exits(Builder *builder, size_t size)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = size; i--;)
        text_format(&text,
                    "(set i32:v2 (xor.i32 (not.i32 i32:v2) i32:a1)) (if (eq.i32 (and.i32 (sub.i32 "
                    "i32:a0 i32=20) i32=1023) i32=%zu) (do (return (convert.i64 (xor.i32 i32:v2 "
                    "i32=%zu)))) (do)) ",
                    i + 1, i);
    return text.bytes;
}

static const struct {
    const char *label, *noun;
    size_t most;
    const char *(*write)(Builder *builder, size_t size);
} all_series[] = {
    {"carried-reals", "carried reals", 130, carried_reals},
    {"carried-integers", "carried integers", 130, carried_integers},
    {"carried-wide", "carried 64-bit integers", 130, carried_wide},
    {"rotated", "rotated values", 130, rotated_values},
    {"live-reals", "live reals", 170, live_reals},
    {"live-integers", "live integers", 170, live_integers},
    {"constants", "constants", 700, constants},
    {"statements", "statements", 2000, statements},
    {"exits", "exits", 600, exits},
};

static bool add_sized(Builder *builder, const char *label, size_t number, size_t size)
{
    return add_program(
        builder, label,
        builder_text(builder,
                     "(function.i64:0 (parameters i32:a0 i32:a1 f64:a2) (do %s (return i64:v0)))",
                     all_series[number].write(builder, size)),
        crowd_rows(builder, (Rows){0}));
}

bool generate_stretched(Builder *builder, size_t series, size_t size)
{
    return add_sized(builder, all_series[series].label, series, size);
}

// Registers run out at some count below 40, and a loop's may be wrong for that count alone.
void generate_limits(Builder *builder)
{
    enum { EACH_COUNT = 3, LEAST = 5, MOST = 40 };
    for (size_t i = 0; i < COUNT(all_series); i++)
        if (generate_stretched(builder, i, all_series[i].most) && builder->language->is_tiered)
            *APPEND(builder->arena, builder->stretchables, builder->stretchable_count) =
                (Stretchable){builder->checks.count - 1, i, all_series[i].most, all_series[i].noun};
    for (size_t i = 0; i < EACH_COUNT; i++)
        for (size_t size = LEAST; size <= MOST; size++)
            add_sized(builder, builder_text(builder, "%s-%zu", all_series[i].label, size), i, size);
}
