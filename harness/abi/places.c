#include "abi/places.h"

#include "abi/case_writer.h"
#include "abi/snapshot.h"
#include "evidence/cpu.h"

#include <string.h>

enum { MOST_MARKS = 120, MOST_TRIES = 4, MOST_COPIES = 3 };
// The most that any ABI keeps below the arguments, and that a value takes with its padding.
enum { STACK_HEADER = 160, STACK_A_VALUE = 8 };

typedef struct {
    Arena *arena;
    const AbiLanguage *language;
    Check check;
    const char *native_flags;
    const Bench *bench;
    Leaves leaves;
    const Leaf *leaf; // the wrong one
} Search;

// What one run showed of the leaf.
typedef struct {
    bool is_control;
    const char *value; // NULL if it showed nothing
    const Snapshot *snapshot;
} Sighting;

static bool is_result(const Leaf *leaf)
{
    return starts_with(leaf->path, "result");
}

static Strings run(const Search *search, bool is_control, const char *changes)
{
    Arena *arena = search->arena;
    size_t stack = STACK_HEADER + STACK_A_VALUE * search->leaves.count;
    const char *order = format(arena, "%zu%s", stack < BANK_SIZE ? stack : BANK_SIZE, changes);
    const char *(*write)(Arena *, const AbiLanguage *, Check, const char *, const char *) =
        is_control ? write_control : write_probe;
    // The order is left out of the file, so that the runtime's side is built only once.
    Reproducer file = {is_control ? "control.c"
                                  : format(arena, "probe%s", search->language->own.extension),
                       write(arena, search->language, search->check, search->native_flags, "")};
    return bench_run(arena, search->bench, file,
                     write(arena, search->language, search->check, search->native_flags, order));
}

// The first value that was printed for the leaf: in that call, or else in any in which it is wrong.
static Sighting sight(const Search *search, const Strings *lines, size_t call)
{
    const Leaf *leaf = search->leaf;
    const char *start = format(search->arena, "%s = ", leaf->path);
    for (size_t i = 0; i < lines->count; i++) {
        if (!starts_with(lines->items[i], start))
            continue;
        Sighting seen = {.value = lines->items[i] + strlen(start),
                         .snapshot = snapshot_read(search->arena, lines, i, is_result(leaf))};
        if (seen.snapshot &&
            (call ? seen.snapshot->call == call : !leaf_has_value(leaf, seen.value)))
            return seen;
    }
    return (Sighting){0};
}

// No part of one mark is a mark, so a value that is put together from two places names neither.
static uint64_t mark_for(const Search *search, Slot slot, size_t number)
{
    uint64_t bits = UINT64_C(0x1020300050607000) + (number + 1) * UINT64_C(0x100000001);
    char scalar = search->leaf->scalar;
    if (scalar == 'f')
        value_bits(slot.size == sizeof(float) ? 'f' : 'd',
                   format(search->arena, "%zu.0009765625", 7000 + number), &bits);
    else if (scalar == 'd')
        value_bits('d', format(search->arena, "%zu.%03zu7", 70000 + number, number), &bits);
    return bits;
}

static bool overlaps_any(Slot slot, Slots others)
{
    for (EACH(const Slot, other, others.items, others.count))
        if (slot.bank == other->bank && slot.offset < other->offset + other->size &&
            other->offset < slot.offset + slot.size)
            return true;
    return false;
}

// Moves out of `left` as many as can be marked at one time.
static Slots take_apart(Arena *arena, Slots *left)
{
    Slots taken = {0}, rest = {0};
    for (EACH(const Slot, slot, left->items, left->count)) {
        Slots *list = taken.count == MOST_MARKS || overlaps_any(*slot, taken) ? &rest : &taken;
        *APPEND(arena, list->items, list->count) = *slot;
    }
    *left = rest;
    return taken;
}

static const Slot *try_marks(const Search *search, Sighting before, Slots slots)
{
    const Snapshot *snapshot = before.snapshot;
    Text changes = {.arena = search->arena};
    text_format(&changes, " %zu %d", snapshot->call, snapshot->is_return);
    for (size_t i = 0; i < slots.count; i++)
        text_add(&changes, slot_order(search->arena, snapshot, slots.items[i],
                                      mark_for(search, slots.items[i], i)));
    Strings lines = run(search, before.is_control, changes.bytes);
    Sighting after = sight(search, &lines, snapshot->call);
    if (!after.value || equal(after.value, before.value))
        return NULL;
    for (size_t i = 0; i < slots.count; i++)
        if (value_is(search->leaf->scalar, after.value, mark_for(search, slots.items[i], i),
                     slots.items[i].size))
            return &slots.items[i];
    return NULL;
}

// A struct that goes by reference may lie on the stack, but that is not where it is passed.
static bool may_be_referred_to(const Search *search, const Snapshot *snapshot, Slot slot)
{
    size_t name = strcspn(search->leaf->path, "."), before = 0;
    if (!search->leaf->path[name])
        return false;
    for (const Leaf *each = search->leaves.items; each < search->leaf; each++)
        before += strncmp(each->path, search->leaf->path, name + 1) == 0;
    return snapshot_points_at(snapshot, slot, before * STACK_A_VALUE);
}

static const Slot *where_taken(const Search *search, Sighting seen)
{
    Slots left = snapshot_search(search->arena, seen.snapshot, search->leaf->scalar, seen.value);
    for (int tries = 0; tries < MOST_TRIES && left.count; tries++) {
        const Slot *slot = try_marks(search, seen, take_apart(search->arena, &left));
        if (slot)
            return may_be_referred_to(search, seen.snapshot, *slot) ? NULL : slot;
    }
    return NULL;
}

static const Slot *where_c_gave(const Search *search, const Snapshot *snapshot)
{
    Strings lines = run(search, true, "");
    Sighting control = sight(search, &lines, 1);
    control.is_control = true;
    if (!control.snapshot || !leaf_has_value(search->leaf, control.value))
        return NULL;
    const Slot *slot = where_taken(search, control);
    if (!slot || !snapshot_holds(snapshot, *slot, search->leaf->scalar, search->leaf->value))
        return NULL;
    return slot;
}

static const char *name_of(const Search *search, const Snapshot *snapshot, const Slot *slot)
{
    return slot_name(search->arena, snapshot, *slot, search->leaf->scalar);
}

// Above this, a copy on the stack is one of the runtime's own variables.
static size_t end_of_arguments(const Search *search)
{
    Cpu cpu;
    if (!cpu_load(search->arena, &search->bench->lane->settings, &cpu))
        return 0;
    return (size_t)cpu_number(&cpu, CPU_CALLEE_AREA) + STACK_A_VALUE * search->leaves.count;
}

// Which of several copies the runtime meant to pass cannot be told, so all are named.
static const char *tell_of_c_taking(const Search *search, const Snapshot *snapshot,
                                    const Slot *taken)
{
    Arena *arena = search->arena;
    const Leaf *leaf = search->leaf;
    if (!taken)
        return NULL;
    const char *reads =
        format(arena, "C reads %s from %s", leaf->path, name_of(search, snapshot, taken));
    // A byte or two may be anywhere by chance, so a narrow integer counts only if it is widened.
    char scalar = leaf->scalar;
    if (scalar_size(scalar, snapshot->word) < sizeof(int32_t))
        scalar = 'i';
    Slots copies = snapshot_search(arena, snapshot, scalar, leaf->value);
    Strings names = {.arena = arena};
    size_t end = end_of_arguments(search);
    for (EACH(const Slot, slot, copies.items, copies.count))
        if (slot->bank != BANK_STACK || slot->offset < end)
            strings_add(&names, name_of(search, snapshot, slot));
    if (!names.count || names.count > MOST_COPIES)
        return reads;
    return format(arena, "%s, and the runtime had it in %s", reads,
                  strings_join(arena, &names, " and in "));
}

static const char *tell_of_c_giving(const Search *search, const Snapshot *snapshot,
                                    const Slot *taken)
{
    Arena *arena = search->arena;
    const Slot *given = where_c_gave(search, snapshot);
    const char *path = search->leaf->path;
    if (!given && !taken)
        return NULL;
    if (!given)
        return format(arena, "the runtime took %s from %s", path, name_of(search, snapshot, taken));
    const char *gave = format(arena, "C %s %s in %s", snapshot->is_return ? "returned" : "passed",
                              path, name_of(search, snapshot, given));
    if (!taken)
        return gave;
    return format(arena, "%s, and the runtime took it from %s", gave,
                  name_of(search, snapshot, taken));
}

const char *places_find(Arena *arena, const AbiLanguage *language, Check check,
                        const char *native_flags, const Bench *bench)
{
    Signature signature = signature_parse(arena, check.text);
    Search search = {arena, language,
                     check, native_flags,
                     bench, .leaves = signature_leaves(arena, &signature, check.salt)};
    Strings lines = run(&search, false, "");
    for (size_t i = 0; i < search.leaves.count; i++) {
        search.leaf = &search.leaves.items[i];
        Sighting seen = sight(&search, &lines, 0);
        if (!seen.snapshot)
            continue;
        const Slot *taken = where_taken(&search, seen);
        if (is_result(search.leaf) == (check.kind == C_CALLS_BACK))
            return tell_of_c_taking(&search, seen.snapshot, taken);
        return tell_of_c_giving(&search, seen.snapshot, taken);
    }
    return NULL;
}
