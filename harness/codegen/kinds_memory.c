// Loads, stores and atomics; the places in which a language keeps values; and its collector.
#include "codegen/forms.h"
#include "codegen/kinds.h"

// On each side of what some CPU can hold in a load: 8 bits, 8 scaled by 4, 9 and 12 with a sign, 12
// scaled by the size, 16 and 20.
static const int offsets[] = {0,    8,    -8,    248,   256,   -256,  -264,   1016,  1024,  2048,
                              4088, 4096, -4096, 16384, 32760, 32768, -32776, 65544, 524288};

static const char *filler(Builder *builder, Type type)
{
    return builder_literal(builder, type,
                           type_is_real(type) ? bits_of_real(type, -77.7)
                                              : bits_wrap(type, 0xa5b6c7d8e9fa8b9c));
}

// What is loaded is widened, so that the extension shows.
static Type widened(Type type)
{
    return type_is_real(type) ? type : I64;
}

static const char *returned(Builder *builder, Type type, const char *value)
{
    return builder_text(builder,
                        widened(type) == type ? "(return %s)" : "(return (convert.i64 %s))", value);
}

static Values indexes(Builder *builder, int first, int count)
{
    Values values = {0};
    for (int i = 0; i < count; i++)
        values_add(&builder->scratch, &values, bits_of_small(I32, first + i));
    return values;
}

// The element a1 and its two neighbours, which a load or a store that is too wide would meet.
static const char *fill_around(Builder *builder, Type type)
{
    int size = type_width(type) / 8;
    const char *value = filler(builder, type);
    return builder_text(
        builder, "(store.T i32:a1 i32=%d %s) (store.T i32:a1 i32=0 %s) (store.T i32:a1 i32=%d %s)",
        -size, value, value, size, value);
}

static void add_typed(Builder *builder, const char *label, Type type, const char *statements,
                      Rows rows)
{
    add_statements(builder, builder_text(builder, "%s-%s", label, type_name(type)), widened(type),
                   with_type(builder, statements, type), rows);
}

// One side goes by the constant and the other by an index that only the rows know, so a compiler
// cannot pass the value on in a register, and a wrong offset cannot cancel out.
static void add_offset(Builder *builder, Type type, int offset)
{
    int element = offset / (type_width(type) / 8);
    Values values = values_parse(&builder->scratch, type,
                                 type_is_real(type) ? "7.5 -1e10" : "7 0x8182838485868788 -2");
    Rows stored = rows_times(builder, rows_of(builder, values), indexes(builder, element, 1));
    const char *around = fill_around(builder, type);
    add_typed(builder, "load", type,
              builder_text(
                  builder, "%s (store.T i32:a1 i32=0 T:a0) %s", around,
                  returned(builder, type, builder_text(builder, "(load.T i32=0 i32=%d)", offset))),
              stored);
    add_typed(builder, "store", type,
              builder_text(builder, "%s (store.T i32=0 i32=%d T:a0) %s", around, offset,
                           returned(builder, type, "(load.T i32:a2 i32=0)")),
              rows_times(builder, stored, indexes(builder, element - 1, 3)));
}

static Rows value_and_indexes(Builder *builder, Type type, int element)
{
    Rows stored = rows_times(builder, rows_of(builder, values_few(&builder->scratch, type)),
                             indexes(builder, element, 1));
    return rows_times(builder, stored, indexes(builder, element - 1, 3));
}

static void add_indexed(Builder *builder, Type type)
{
    const char *around = fill_around(builder, type),
               *load = returned(builder, type, "(load.T i32:a2 i32=0)");
    add_typed(builder, "indexed", type,
              builder_text(builder, "%s (store.T i32:a1 i32=0 T:a0) %s", around, load),
              value_and_indexes(builder, type, -70001));
    Values constants = values_parse(
        &builder->scratch, type, type_is_real(type) ? "0 1.5" : "0 -1 0x7f 0x12345678 0x180000000");
    for (size_t i = 0; i < constants.count; i++)
        add_typed(builder, "store-constant", type,
                  builder_text(builder,
                               "(store.T i32=9 i32=0 T:a0) %s (store.T i32:a1 i32=0 %s) %s", around,
                               builder_literal(builder, type, constants.items[i]), load),
                  value_and_indexes(builder, type, 3));
}

// An operand that comes straight from memory, and a result that goes straight back.
static void add_memory_operands(Builder *builder, Type type)
{
    Values values = values_few(&builder->scratch, type);
    Rows rows = rows_times(
        builder, rows_times(builder, rows_of(builder, values), indexes(builder, 5, 1)), values);
    const char *stored = "(store.T i32:a1 i32=0 T:a0)", *operand = "(load.T i32=5 i32=0)";
    for (const char *const *op = WORDS("add", "sub", "mul", "and", "or", "xor", "div"); *op; op++) {
        add_typed(builder, *op, type,
                  builder_text(builder, "%s %s", stored,
                               returned(builder, type,
                                        builder_text(builder, "(%s.T T:a2 %s)", *op, operand))),
                  rows);
        for (const char *const *other = WORDS("T:a2", "T=1", "T=300"); *other; other++)
            add_typed(
                builder, *op, type,
                builder_text(
                    builder, "%s (store.T i32=5 i32=0 (%s.T %s %s)) (store.T i32=9 i32=0 T:a2) %s",
                    stored, *op, operand, *other, returned(builder, type, "(load.T i32:a1 i32=0)")),
                rows);
    }
    const char *const *conditions =
        WORDS("(lt.T (load.T i32=5 i32=0) T:a2)", "(le.T T:a2 (load.T i32=5 i32=0))",
              "(gt.T (load.T i32=5 i32=0) T=1)");
    for (; *conditions; conditions++)
        add_typed(builder, "compare", type,
                  builder_text(builder, "%s (if %s (do (set T:v0 T:a2)) (do (set T:v0 T=99))) %s",
                               stored, *conditions, returned(builder, type, "T:v0")),
                  rows);
}

static void add_atomics(Builder *builder, Type type)
{
    Values values = values_few(&builder->scratch, type);
    Rows rows = rows_times(
        builder, rows_times(builder, rows_of(builder, values), indexes(builder, 5, 1)), values);
    const char *const *atomics =
        WORDS("exchange.T i32=5 i32=0 T:a2", "fetch-add.T i32=5 i32=0 T:a2",
              "fetch-add.T i32=5 i32=0 T=1", "fetch-add.T i32=5 i32=0 T=-1",
              "compare-exchange.T i32=5 i32=0 T:a2 T=77");
    for (; *atomics; atomics++)
        for (const char *const *shown = WORDS("T:v0", "(load.T i32:a1 i32=0)"); *shown; shown++)
            add_typed(
                builder, "atomic", type,
                builder_text(
                    builder,
                    "(store.T i32=9 i32=0 T:a2) (store.T i32:a1 i32=0 T:a0) (set T:v0 (%s)) %s",
                    *atomics, returned(builder, type, *shown)),
                rows);
}

static void add_place(Builder *builder, const Place *place, Type type)
{
    Values values = values_few(&builder->scratch, type);
    const char *name = place->name, *value = filler(builder, type);
    int last = (int)place->slots - 1, near = last < 2 ? 0 : 2;
    Rows one = rows_of(builder, values);
    if (!last) {
        add_typed(
            builder, name, type,
            builder_text(builder, "(put.T:%s i32=0 T:a0) %s", name,
                         returned(builder, type, builder_text(builder, "(get.T:%s i32=0)", name))),
            one);
        return;
    }
    const char *got = returned(builder, type, builder_text(builder, "(get.T:%s i32:a1)", name));
    Values slots = indexes(builder, near - 1, 2);
    for (int beyond = -1; place->checks_bounds && beyond <= last + 1; beyond += last + 2)
        values_add(&builder->scratch, &slots, bits_of_small(I32, beyond));
    values_add(&builder->scratch, &slots, (Bits)last);
    add_typed(builder, name, type,
              builder_text(builder,
                           "(put.T:%s i32=%d %s) (put.T:%s i32=%d T:a0) (put.T:%s i32=%d T:a0) %s",
                           name, near - 1, value, name, near, name, last, got),
              rows_times(builder, one, slots));
    add_typed(builder, name, type,
              builder_text(
                  builder, "(put.T:%s i32=%d %s) (put.T:%s i32:a1 T:a0) %s", name, last, value,
                  name,
                  returned(builder, type, builder_text(builder, "(get.T:%s i32=%d)", name, last))),
              rows_times(builder, one, indexes(builder, last - 1, 2)));
}

void generate_memory(Builder *builder)
{
    for (Type type = 0; type < SCALAR_COUNT; type++) {
        // A store has no sign, and at 64 bits nor has a load, so those types get every third offset.
        bool is_much_alike = type == U32 || type == U64 || type == U8 || type == U16;
        for (size_t i = 0; i < COUNT(offsets); i += is_much_alike ? 3 : 1)
            add_offset(builder, type, offsets[i]);
        add_offset(builder, type, 3 * type_width(type) / 8);
        add_indexed(builder, type);
        if (type == I32 || type == I64 || type == F64)
            add_memory_operands(builder, type);
        if (type == I32 || type == I64)
            add_atomics(builder, type);
        for (EACH(const Place, place, builder->language->places, builder->language->place_count))
            add_place(builder, place, type);
    }
}

// Each new object is read back only after the collector has had a whole round of slots in which to
// lose it, and other objects to put in its place.
static void add_collected(Builder *builder, const Place *place, Type type)
{
    const char *name = place->name;
    int rounds = 24000 / (int)place->slots, litter = place->slots == 1 ? 3 : 1;
    const char *fresh = "(convert.T (add.i32 (add.i32 i32:v1 i32:a0) (shl.i32 i32:v2 i32=10)))";
    const char *kept = builder_text(builder, "(get.T:%s i32:v1)", name);
    Text churn = {.arena = &builder->scratch};
    for (int i = 0; i < litter; i++)
        text_add(&churn, " (churn)");
    const char *statements =
        builder_text(builder,
                     "(loop i32:v1 i32=%zu (do (put.T:%s i32:v1 T=1))) "
                     "(loop i32:v2 i32=%d (do (loop i32:v1 i32=%zu (do %s (put.T:%s i32:v1 "
                     "%s)%s)))) (return i64:v0)",
                     place->slots, name, rounds, place->slots,
                     fold_into(builder, "i64:v0", type, kept), name, fresh, churn.bytes);
    add_statements(builder, builder_text(builder, "%s-%s", name, type_name(type)), I64,
                   with_type(builder, statements, type), rows_of(builder, indexes(builder, 7, 1)));
}

void generate_objects(Builder *builder)
{
    for (EACH(const Place, place, builder->language->places, builder->language->place_count))
        if (place->is_collected)
            add_collected(builder, place, I64);
}
