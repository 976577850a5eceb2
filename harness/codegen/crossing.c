#include "codegen/crossing.h"

#include "codegen/crowd.h"
#include "codegen/forms.h"
#include "codegen/kinds.h"

#include <string.h>

typedef enum { BY_INTEGERS, BY_REALS, BY_SOURCE, BY_NEIGHBOUR, BY_SURROUNDING } Factor;
typedef enum { FROM_VARIABLE, WITH_CONSTANT, FROM_MEMORY, FROM_PLACE, FROM_ITSELF } Source;
typedef enum { NO_NEIGHBOUR, BY_ACCESSES, BY_BARRIER, BY_NATIVE, BY_FUNCTION } Neighbour;
typedef enum { STRAIGHT, CARRYING, ROTATING, BEFORE_EXIT, AFTER_EXIT } Surrounding;

enum { MOST_CARRIED = 48, MOST_ROTATED = 4, ROWS = 6 };

// The operands are v5 and v6, and the result is v4. v3 counts a loop, and v7 is spare.
typedef struct {
    Builder *builder;
    const Crossed *crossed;
    size_t number, crossing;
    const char *type;
    const char *helpers;
    const char *before, *after; // statements on each side of the operation
} Writer;

static size_t level(const Writer *writer, Factor factor)
{
    return (writer->crossing + factor * writer->number) % CROSSINGS;
}

// x86 and ARM have about 12 registers to give in a bank, and the other CPUs about 28. The few more
// that each operation adds put some of them just at the edge.
static Crowd crowd_for(const Writer *writer)
{
    static const size_t sizes[CROSSINGS] = {0, 4, 10, 21, 29};
    size_t more = writer->number / CROSSINGS % 5;
    Crowd crowd = {sizes[level(writer, BY_INTEGERS)], .reals = sizes[level(writer, BY_REALS)]};
    crowd.integers += crowd.integers ? more : 0;
    crowd.reals += crowd.reals ? more : 0;
    crowd.is_wide = writer->number % 4 == 3 && crowd.integers < sizes[CROSSINGS - 2];
    return crowd;
}

bool place_holds(const Place *place, Type type)
{
    return !place->types.count || strings_have(&place->types, type_name(type));
}

// The places take turns. NULL if there is none.
static const Place *next_place(const Writer *writer, Type type, bool must_be_collected)
{
    const Language *language = writer->builder->language;
    for (size_t i = 0; i < language->place_count; i++) {
        const Place *place = &language->places[(writer->number + i) % language->place_count];
        if (place_holds(place, type) && (place->is_collected || !must_be_collected))
            return place;
    }
    return NULL;
}

// One side has a constant for its slot and the other has a1, so the value cannot stay in a register.
static const char *from_place(Writer *writer, const Place *place)
{
    Builder *builder = writer->builder;
    const char *slots[] = {builder_text(builder, "i32=%d", CROWD_INDEX), "i32:a1"};
    size_t side = (writer->number + writer->crossing) % 2;
    if (place->slots <= CROWD_INDEX)
        slots[0] = slots[1] = "i32=0";
    writer->before =
        builder_text(builder, "(put.T:%s %s T:v5) %s", place->name, slots[side], writer->before);
    return builder_text(builder, "(get.T:%s %s)", place->name, slots[!side]);
}

static bool has_memory(const Writer *writer)
{
    Builder *builder = writer->builder;
    const char *load = builder_text(builder, "(load.%s i32:a1 i32=0)", writer->type);
    return language_can_spell(builder->language, node_parse(&builder->scratch, load));
}

static const char *operation(Writer *writer)
{
    Builder *builder = writer->builder;
    const Crossed *crossed = writer->crossed;
    Source source = (Source)level(writer, BY_SOURCE);
    const char *first = "T:v5", *second = source == FROM_ITSELF ? first : "T:v6";
    const Place *place = crossed->place;
    if (!place && source == FROM_PLACE)
        place = next_place(writer, crossed->type, false);
    if (place) {
        first = from_place(writer, place);
    } else if (source == FROM_MEMORY && has_memory(writer)) {
        writer->before = builder_text(builder, "(store.T i32:a1 i32=8 T:v5) %s", writer->before);
        first = builder_text(builder, "(load.T i32=%d i32=8)", CROWD_INDEX);
    }
    if (source == WITH_CONSTANT && !crossed->operands.count) {
        Values constants = values_immediate(&builder->scratch, crossed->type);
        second = builder_literal(builder, crossed->type,
                                 constants.items[(writer->number * 7 + 1) % constants.count]);
    }
    // Operands change sides from one operation to the next, since a CPU treats the sides apart.
    bool swaps =
        writer->number / CROSSINGS % 2 && strchr(crossed->form, 'Y') && source != WITH_CONSTANT;
    return with_operands(builder, crossed->form, swaps ? second : first, swaps ? first : second);
}

static void add_neighbour(Writer *writer)
{
    Builder *builder = writer->builder;
    const Place *collected = next_place(writer, I64, true);
    int size = type_width(writer->crossed->type) / 8;
    switch ((Neighbour)level(writer, BY_NEIGHBOUR)) {
    case BY_ACCESSES:
        if (!has_memory(writer))
            break;
        writer->before =
            builder_text(builder, "(store.T i32:a1 i32=%d T:v6) (store.T i32:a1 i32=%d T:v5)",
                         8 + size, 8 + 2 * size);
        writer->after =
            fold_into(builder, "i64:v0", writer->crossed->type,
                      builder_text(builder, "(load.T i32=%d i32=%d)", CROWD_INDEX, 8 + size));
        break;
    case BY_BARRIER:
        if (!collected)
            break;
        writer->before =
            builder_text(builder, "(put.i64:%s i32=0 i64:v0) (churn)", collected->name);
        writer->after = builder_text(
            builder, "(set i64:v0 (sub.i64 (not.i64 i64:v0) (get.i64:%s i32=0)))", collected->name);
        break;
    case BY_NATIVE:
        if (!language_can_spell(builder->language, node_parse(&builder->scratch, SPOILER)))
            break;
        writer->helpers = SPOILER;
        writer->after = "(set i64:v0 (sub.i64 i64:v0 (convert.i64 (call.i32:spoil i32:a0))))";
        break;
    case BY_FUNCTION:
        writer->helpers = "(function.T:second (parameters f64:a0 T:a1 T:a2) (do (return T:a2)))";
        writer->before = "(set T:v5 (call.T:second f64:a2 T:v6 T:v5))";
        break;
    default:
        break;
    }
}

static const char *surrounded(const Writer *writer, Crowd crowd, const char *work, const char *fold)
{
    static const char swap[] = "(set T:v7 T:v5) (set T:v5 T:v6) (set T:v6 T:v7)";
    static const char rarely[] = "(eq.i32 (and.i32 i32:a0 i32=3) i32=3)";
    Builder *builder = writer->builder;
    // A compiler may have room for only so many values that a loop carries.
    Crowd carried = crowd;
    if (crowd.is_wide && crowd.reals > MOST_CARRIED / 2)
        carried.reals = MOST_CARRIED / 2;
    if (crowd.integers + crowd.reals > MOST_CARRIED)
        carried.reals = MOST_CARRIED - crowd.integers;
    switch ((Surrounding)level(writer, BY_SURROUNDING)) {
    case CARRYING:
        return builder_text(builder, "(loop i32:v3 i32=7 (do %s %s %s %s))", work, fold,
                            crowd_step(builder, carried), swap);
    case ROTATING:
        return builder_text(
            builder,
            "(loop i32:v3 i32=9 (do %s %s %s (if (eq.i32 i32:v3 i32:a0) (do (break)) (do)) %s))",
            work, crowd_rotate(builder, crowd, MOST_ROTATED), swap, fold);
    case BEFORE_EXIT:
        return builder_text(builder, "%s (if %s (do (set i64:v0 (not.i64 i64:v0))) (do)) %s", work,
                            rarely, fold);
    case AFTER_EXIT:
        return builder_text(builder, "(if %s (do %s %s) (do))", rarely, work, fold);
    default:
        return builder_text(builder, "%s %s", work, fold);
    }
}

void add_crossing(Builder *builder, const Crossed *crossed, size_t number, size_t crossing)
{
    Writer writer = {builder, crossed, number, crossing, type_name(crossed->type), "", "", ""};
    Crowd crowd = crowd_for(&writer);
    add_neighbour(&writer);
    const char *value = with_type(builder, operation(&writer), crossed->type);
    const Node *node = node_parse(&builder->scratch, value);
    // A constant operand may leave nothing for the runtime to work out.
    if (!language_can_spell(builder->language, node))
        value = with_type(builder, with_operands(builder, crossed->form, "T:v5", "T:v6"),
                          crossed->type);
    const char *result = builder_text(builder, "%s:v4", type_name(node->type));
    const char *work =
        builder_text(builder, "%s (set %s %s) %s", writer.before, result, value, writer.after);
    const char *functions = builder_text(
        builder,
        "%s (function.i64:0 (parameters i32:a0 i32:a1 f64:a2 T:a3 T:a4) (do %s (set T:v5 T:a3) "
        "(set T:v6 T:a4) %s %s (return i64:v0)))",
        writer.helpers, crowd_set(builder, crowd),
        surrounded(&writer, crowd, work, fold_into(builder, "i64:v0", node->type, result)),
        crowd_fold(builder, crowd));
    Rows operands = crossed->operands;
    if (!operands.count)
        operands = rows_drawn(builder, (Type[]){crossed->type, crossed->type}, 2, ROWS, number);
    add_program(builder, crossed->label, with_type(builder, functions, crossed->type),
                crowd_rows(builder, operands));
}

Strings crossed_forms(Builder *builder, Type type)
{
    const char *const *of_any_sign = WORDS(
        "(add.T X Y)", "(sub.T X Y)", "(mul.T X Y)", "(and.T X Y)", "(or.T X Y)", "(xor.T X Y)",
        "(neg.T X)", "(not.T X)", "(bswap.T X)", "(shl-masked.T X (convert.i32 Y))",
        "(rol.T X (and.i32 (convert.i32 Y) i32=31))", "(add.T X (shl.T Y i32=3))",
        "(sub.T X (mul.T X Y))", "(truth.i32 (eq.T (and.T X Y) T=0))", "(convert.i8 X)",
        "(convert.u16 X)", "(mod.T X (or.T (and.T Y T=32767) T=1))", "(max.T X Y)");
    const char *const *of_a_sign =
        WORDS("(shr-masked.T X (convert.i32 Y))", "(div.T X (or.T (and.T Y T=32767) T=1))",
              "(rem.T X (or.T (and.T Y T=32767) T=1))", "(select.T (lt.T X Y) X Y)",
              "(convert.f64 X)", "(add-checked.T X Y)", "(mul-checked.T X Y)");
    const char *const *of_a_real =
        WORDS("(add.T X Y)", "(sub.T X Y)", "(mul.T X Y)", "(div.T X Y)", "(neg.T X)", "(abs.T X)",
              "(sqrt.T X)", "(floor.T X)", "(min.T X Y)", "(truth.i32 (le.T X Y))",
              "(convert.i32 X)", "(convert.i64 X)", "(convert.f32 X)", "(convert.f64 X)");
    Strings all = strings_of(&builder->scratch, type_is_real(type) ? of_a_real : of_a_sign);
    Strings kept = {.arena = &builder->scratch};
    if (type_is_signed(type))
        strings_add_all(&all, of_any_sign);
    if (type_width(type) < 32)
        all = strings_of(&builder->scratch,
                         WORDS("(convert.i32 X)", "(convert.i64 X)", "(convert.f64 X)",
                               "(sub.i32 (convert.i32 Y) (convert.i32 X))",
                               "(truth.i32 (lt.i32 (convert.i32 X) i32=100))",
                               "(truth.i32 (eq.i32 (and.i32 (convert.i32 X) i32=128) i32=0))"));
    for (size_t i = 0; i < all.count; i++) {
        const char *form = all.items[i];
        // Nothing is converted to its own type.
        form = replace_all(&builder->scratch, form,
                           builder_text(builder, "(convert.%s Y)", type_name(type)), "Y");
        const char *plain = with_operands(builder, form, "T:a0", "T:a1");
        if (!equal(form, builder_text(builder, "(convert.%s X)", type_name(type))) &&
            language_can_spell(builder->language,
                               node_parse(&builder->scratch, with_type(builder, plain, type))))
            strings_add(&kept, form);
    }
    return kept;
}
