// What goes wrong only in company: many live values, many arguments, large frames, loops, and
// exceptions. In each program the i64 variable v0 is the sum of all that it has to keep.
#include "codegen/forms.h"
#include "codegen/kinds.h"

#include <string.h>

enum { FIRST_LIVE = 10, ROWS = 8 };

static const char sum[] = "i64:v0";
static const Type entry_types[] = {I32, I64, F64};

// A mix is a string with a letter for each value, taken round and round.
static Type type_in(const char *mix, size_t index)
{
    static const char letters[] = "bBhHiIlLfd";
    return (Type)(strchr(letters, mix[index % strlen(mix)]) - letters);
}

// A value that depends on the entry's parameters, and that no two indexes share.
static const char *derived(Builder *builder, Type type, size_t index)
{
    if (type == F64)
        return builder_text(builder, "(add.f64 f64:a2 f64=%zu.5)", index * 3);
    if (type == F32)
        return builder_text(builder, "(convert.f32 %s)", derived(builder, F64, index));
    if (type == I64)
        return builder_text(builder, "(xor.i64 i64:a1 i64=%llu)", (index + 1) * 0x100000101ULL);
    if (type == I32)
        return builder_text(builder, "(xor.i32 i32:a0 i32=%zu)", index * 0x1213 + 0x85);
    return builder_text(builder, "(convert.%s %s)", type_name(type),
                        derived(builder, type == U64 ? I64 : I32, index));
}

static const char *live(Builder *builder, const char *mix, size_t index)
{
    return builder_text(builder, "%s:v%zu", type_name(type_in(mix, index)), FIRST_LIVE + index);
}

static const char *set_all(Builder *builder, const char *mix, size_t count)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < count; i++)
        text_format(&text, "(set %s %s) ", live(builder, mix, i),
                    derived(builder, type_in(mix, i), i));
    return text.bytes;
}

// Reals are summed as reals first, which keeps the code short and them in their own registers.
static const char *fold_all(Builder *builder, const char *mix, size_t count)
{
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < count; i++) {
        Type type = type_in(mix, i);
        const char *value = live(builder, mix, i);
        if (type == F32)
            value = builder_text(builder, "(convert.f64 %s)", value);
        if (type_is_real(type))
            text_format(&text, "(set f64:v1 (sub.f64 %s (div.f64 f64:v1 f64=1.25))) ", value);
        else
            text_format(&text, "%s ", fold_into(builder, sum, type, value));
    }
    return builder_text(builder, "%s%s", text.bytes, fold_into(builder, sum, F64, "f64:v1"));
}

// Each value takes the place of the one before it of its type, so a loop has to shuffle them all.
static const char *rotate_all(Builder *builder, const char *mix, size_t count)
{
    Text text = {.arena = &builder->scratch};
    size_t period = strlen(mix);
    for (size_t first = 0; first < period && first + period < count; first++) {
        const char *spare = builder_text(builder, "%s:v%zu", type_name(type_in(mix, first)),
                                         FIRST_LIVE + count + first);
        size_t at = first;
        text_format(&text, "(set %s %s) ", spare, live(builder, mix, first));
        for (; at + period < count; at += period)
            text_format(&text, "(set %s %s) ", live(builder, mix, at),
                        live(builder, mix, at + period));
        text_format(&text, "(set %s %s) ", live(builder, mix, at), spare);
    }
    return text_string(&text);
}

static void add_entry(Builder *builder, const char *label, const char *helpers,
                      const char *statements)
{
    const char *functions = builder_text(
        builder, "%s (function.i64:0 (parameters i32:a0 i64:a1 f64:a2) (do %s (return %s)))",
        helpers, statements, sum);
    add_program(builder, label, functions,
                rows_drawn(builder, entry_types, COUNT(entry_types), ROWS, 1));
}

static void add_around(Builder *builder, const char *label, const char *mix, size_t count,
                       const char *helpers, const char *middle)
{
    add_entry(builder, builder_text(builder, "%s-%zu-%s", label, count, mix), helpers,
              builder_text(builder, "%s %s %s", set_all(builder, mix, count), middle,
                           fold_all(builder, mix, count)));
}

static const char *busy_helper(Builder *builder, const char *last)
{
    return builder_text(
        builder, "(function.i64:busy (parameters i32:a0 i64:a1 f64:a2) (do %s %s %s (return %s)))",
        set_all(builder, "idl", 24), last, fold_all(builder, "idl", 24), sum);
}

static const char call_busy[] =
    "(call.i64:busy (not.i32 i32:a0) (not.i64 i64:a1) (add.f64 f64:a2 f64=1000))";
static const char spoiler[] = SPOILER;
static const char call_spoiler[] = "(set i64:v0 (convert.i64 (call.i32:spoil i32:a0)))";

static const char *const mixes[] = {"i", "l", "d", "f", "idlf", "bHdIh"};

// Most of these values live on the stack, where some CPUs can change them without loading them.
// The changes have a block of their own, since a compiler may treat a value of one block apart.
static void add_in_place(Builder *builder, const char *operation, const char *mix, bool by_constant)
{
    enum { VALUES = 24 };
    Type type = type_in(mix, 0);
    Text text = {.arena = &builder->scratch};
    for (size_t i = 0; i < VALUES; i++) {
        const char *value = live(builder, mix, i), *operand = live(builder, mix, (i + 1) % VALUES);
        if (by_constant)
            operand = builder_text(builder, "%s=%zu", type_name(type), i % 2 ? i : i * 0x1357 + 1);
        text_format(&text, "(set %s (%s.%s %s %s)) ", value, operation, type_name(type), value,
                    operand);
    }
    add_around(builder,
               builder_text(builder, "%s-%s", operation, by_constant ? "constant" : "variable"),
               mix, VALUES, spoiler,
               builder_text(builder, "%s (if (ne.i32 i32:a0 i32=7) (do %s) (do)) %s", call_spoiler,
                            text.bytes, call_spoiler));
}

static void add_all_in_place(Builder *builder)
{
    for (const char *const *mix = WORDS("i", "l", "d", "f"); *mix; mix++) {
        // The language passes over those that its reals lack.
        for (const char *const *operation = WORDS("add", "sub", "and", "or", "xor"); *operation;
             operation++) {
            add_in_place(builder, *operation, *mix, false);
            add_in_place(builder, *operation, *mix, true);
        }
    }
}

void generate_pressure(Builder *builder)
{
    // Each of these is a call to a helper of the runtime's, or needs fixed registers, on some CPU.
    static const char *const demanding[][2] = {
        {"divide", "(set i64:v0 (div.i64 i64:a1 (or.i64 (and.i64 i64:a1 i64=65535) i64=1)))"},
        {"remainder",
         "(set i64:v0 (convert.i64 (rem.i32 i32:a0 (or.i32 (and.i32 i32:a0 i32=255) i32=1))))"},
        {"shift", "(set i64:v0 (shl.i64 i64:a1 (and.i32 i32:a0 i32=63)))"},
        {"floor", "(set f64:v1 (floor.f64 f64:a2))"},
        {"convert", "(set f64:v1 (convert.f64 (shr.i64 i64:a1 i32=12)))"},
        {"allocate", "(churn)"},
        {"branch", "(if (lt.i32 i32:a0 i32=20) (do (set i64:v0 i64:a1)) (do (set f64:v1 f64:a2)))"},
    };
    static const size_t counts[] = {7, 18, 40};
    for (size_t i = 0; i < COUNT(mixes); i++)
        for (size_t j = 0; j < COUNT(counts); j++) {
            add_around(builder, "helper", mixes[i], counts[j], busy_helper(builder, ""),
                       builder_text(builder, "(set %s %s)", sum, call_busy));
            add_around(builder, "native", mixes[i], counts[j], spoiler, call_spoiler);
            for (size_t k = (i + j) % 2; k < COUNT(demanding); k += 2)
                add_around(builder, demanding[k][0], mixes[i], counts[j], "", demanding[k][1]);
        }
    add_all_in_place(builder);
}

// The callee sums its arguments, and gives the sum as `result`.
static void add_call(Builder *builder, const char *callee, const char *mix, size_t count,
                     Type result)
{
    Text parameters = {.arena = &builder->scratch}, body = parameters, arguments = parameters;
    for (size_t i = 0; i < count; i++) {
        Type type = type_in(mix, i);
        const char *parameter = builder_text(builder, "%s:a%zu", type_name(type), i);
        text_format(&parameters, " %s", parameter);
        text_format(&body, "%s ", fold_into(builder, sum, type, parameter));
        text_format(&arguments, " %s", derived(builder, type, i));
    }
    const char *name = type_name(result), *given = sum;
    if (type_is_real(result))
        given = "(convert.i16 (xor.i64 i64:v0 (shr.i64 i64:v0 i32=40)))";
    if (result != I64)
        given = builder_text(builder, "(convert.%s %s)", name, given);
    const char *helper = builder_text(builder, "(%s.%s:sum (parameters%s) (do %s (return %s)))",
                                      callee, name, parameters.bytes, body.bytes, given);
    const char *statements =
        builder_text(builder, "(set %s:v2 (call.%s:sum%s)) %s", name, name, arguments.bytes,
                     fold_into(builder, sum, result, builder_text(builder, "%s:v2", name)));
    add_entry(builder, builder_text(builder, "%s-%zu-%s", callee, count, mix), helper, statements);
}

// Arguments that change places in a call need a spare register.
static void add_swapping_call(Builder *builder, const char *callee, Type type)
{
    const char *functions =
        builder_text(builder,
                     "(%s.T:pick (parameters T:a0 T:a1 T:a2) (do (return (sub.T (sub.T T:a0 T:a1) "
                     "(add.T T:a1 (add.T T:a2 (add.T T:a2 T:a2))))))) "
                     "(function.T:0 (parameters T:a0 T:a1 T:a2) (do (return (sub.T (call.T:pick "
                     "T:a1 T:a2 T:a0) (call.T:pick T:a2 T:a2 T:a1)))))",
                     callee);
    add_program(builder, builder_text(builder, "%s-swap-%s", callee, type_name(type)),
                with_type(builder, functions, type),
                rows_drawn(builder, (Type[]){type, type, type}, 3, ROWS, 2));
}

void generate_calls(Builder *builder)
{
    static const char *const signatures[] = {"i", "l", "d", "f", "il", "id", "fd", "bBhH", "ldIfL"};
    static const size_t counts[] = {2, 5, 9, 20};
    for (const char *const *callee = WORDS("function", "native"); *callee; callee++) {
        for (size_t i = 0; i < COUNT(signatures); i++)
            for (size_t j = 0; j < COUNT(counts); j++)
                add_call(builder, *callee, signatures[i], counts[j], I64);
        for (Type result = 0; result < SCALAR_COUNT; result++)
            add_call(builder, *callee, "i", 1, result);
        for (Type type = I32; type < SCALAR_COUNT; type++)
            add_swapping_call(builder, *callee, type);
    }
}

static void add_long_branches(Builder *builder, size_t length)
{
    Text block = {.arena = &builder->scratch};
    for (size_t i = 0; i < length; i++)
        text_format(&block,
                    "(set i32:v2 (xor.i32 (add.i32 i32:v2 i32=%zu) (shr.i32 i32:v2 i32=3))) ",
                    70001 + i * 7919);
    // Forwards over the block, and backwards round it.
    const char *statements =
        builder_text(builder,
                     "(set i32:v2 i32:a0) (if (gt.i32 i32:a0 i32=20) (do (loop i32:v3 (add.i32 "
                     "(and.i32 i32:a0 i32=1) i32=1) (do %s))) (do)) %s",
                     block.bytes, fold_into(builder, sum, I32, "i32:v2"));
    add_entry(builder, builder_text(builder, "branch-%zu", length), "", statements);
}

void generate_frames(Builder *builder)
{
    static const size_t counts[] = {70, 130, 600};
    for (size_t i = 0; i < COUNT(counts); i++) {
        add_around(builder, "frame", "ldi", counts[i], spoiler, call_spoiler);
        add_around(builder, "frame", "dl", counts[i], "",
                   "(if (lt.i32 i32:a0 i32=20) (do (set i64:v0 i64:a1)) (do))");
    }
    add_long_branches(builder, 20);
    add_long_branches(builder, 300);
    add_long_branches(builder, 2500);
}

static void add_counting_loops(Builder *builder)
{
    static const char *const bodies[][2] = {
        {"sum", "(set i64:v0 (add.i64 i64:v0 (convert.i64 i32:v2)))"},
        {"carry", "(set i64:v0 (add.i64 i64:v0 i64:a1))"},
        {"outgrow", "(set f64:v1 (add.f64 (mul.f64 f64:v1 f64=3) (convert.f64 i32:v2)))"},
        {"alternate", "(if (eq.i32 (and.i32 i32:v2 i32=3) i32=0) (do (set f64:v1 (add.f64 f64:v1 "
                      "f64:a2))) (do (set i64:v0 (sub.i64 i64:a1 (shl.i64 i64:v0 i32=1)))))"},
        {"leave",
         "(if (gt.f64 f64:v1 f64:a2) (do (break)) (do)) (set f64:v1 (add.f64 f64:v1 f64=2.5))"},
        {"return", "(if (eq.i32 i32:v2 i32:a0) (do (return (not.i64 i64:v0))) (do)) (set i64:v0 "
                   "(add.i64 i64:v0 i64=3))"},
        {"nested", "(loop i32:v3 (and.i32 i32:v2 i32=7) (do (set i64:v0 (xor.i64 (add.i64 i64:v0 "
                   "i64:a1) (convert.i64 (sub.i32 i32:v3 i32:v2))))))"},
        {"walk", "(store.i16 i32:v2 i32=2 (convert.i16 (add.i32 i32:a0 i32:v2))) (store.i16 i32=0 "
                 "i32=0 i16=-9) (set i64:v0 (add.i64 (shl.i64 i64:v0 i32=1) (convert.i64 (load.i16 "
                 "i32:v2 i32=0))))"},
    };
    for (size_t i = 0; i < COUNT(bodies); i++)
        for (const char *const *count = WORDS("i32=70", "(and.i32 i32:a0 i32=63)"); *count; count++)
            add_entry(builder, bodies[i][0], "",
                      builder_text(builder, "(loop i32:v2 %s (do %s)) %s", *count, bodies[i][1],
                                   fold_into(builder, sum, F64, "f64:v1")));
}

void generate_loops(Builder *builder)
{
    static const size_t counts[] = {3, 12, 36};
    static const char rare[] = "(if (eq.i32 (and.i32 i32:v2 i32=15) i32=13) (do (set i64:v0 "
                               "(add.i64 i64:v0 i64:a1))) (do))";
    static const char leave[] = "(if (eq.i32 i32:v2 (and.i32 i32:a0 i32=63)) (do (break)) (do))";
    add_counting_loops(builder);
    for (size_t i = 0; i < COUNT(mixes); i++)
        for (size_t j = 0; j < COUNT(counts); j++) {
            const char *rotation = rotate_all(builder, mixes[i], counts[j]);
            add_around(
                builder, "side-exit", mixes[i], counts[j], "",
                builder_text(builder, "(loop i32:v2 i32=61 (do %s %s %s))", rotation, rare, leave));
            add_around(
                builder, "calling", mixes[i], counts[j], spoiler,
                builder_text(builder, "(loop i32:v2 i32=13 (do %s %s))", rotation, call_spoiler));
        }
}

void generate_exceptions(Builder *builder)
{
    static const char *const throws[][2] = {
        {"throw", "(if (lt.i32 i32:a0 i32=-21) (do (throw)) (do))"},
        {"overflow", "(set i64:v0 (convert.i64 (mul-checked.i32 i32:a0 i32=0x2000000)))"},
        {"divide", "(set i64:v0 (convert.i64 (div-checked.i32 i32=1000 (and.i32 i32:a0 i32=1))))"},
    };
    static const size_t counts[] = {6, 30};
    const char *between = builder_text(builder,
                                       "(function.i64:between (parameters i32:a0 i64:a1 f64:a2) "
                                       "(do %s (set %s %s) %s (return %s)))",
                                       set_all(builder, "dil", 20), sum, call_busy,
                                       fold_all(builder, "dil", 20), sum);
    static const char caught[] =
        "(catch i64:v0 (call.i64:between i32:a0 i64:a1 f64:a2) (do (set i64:v0 (not.i64 i64:a1))))";
    for (size_t i = 0; i < COUNT(throws); i++) {
        const char *helpers =
            builder_text(builder, "%s %s", busy_helper(builder, throws[i][1]), between);
        for (size_t j = 0; j < COUNT(mixes); j++)
            add_around(builder, throws[i][0], mixes[j], counts[(i + j) % 2], helpers, caught);
        add_around(builder, "repeated", "idl", 9, helpers,
                   builder_text(builder, "(loop i32:v2 i32=3 (do %s %s))",
                                rotate_all(builder, "idl", 9), caught));
        add_entry(builder, "uncaught", helpers,
                  "(set i64:v0 (call.i64:between i32:a0 i64:a1 f64:a2))");
    }
}
