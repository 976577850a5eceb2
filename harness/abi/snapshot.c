#include "abi/snapshot.h"

#include <stdlib.h>
#include <string.h>

static const char bank_letters[] = "grs";

static size_t unit_of(const Snapshot *snapshot, Bank bank)
{
    return bank == BANK_REAL ? sizeof(double) : snapshot->word;
}

static size_t size_of(const Snapshot *snapshot, Bank bank)
{
    return bank == BANK_STACK ? snapshot->stack_size : BANK_REGISTERS * unit_of(snapshot, bank);
}

// "held BANK NUMBER NAME BYTES"
static void take_line(Snapshot *snapshot, const Strings *words)
{
    const char *letter = words->count == 5 ? strchr(bank_letters, *words->items[1]) : NULL;
    if (!letter)
        return;
    Bank bank = (Bank)(letter - bank_letters);
    size_t number = strtoul(words->items[2], NULL, 10), unit = unit_of(snapshot, bank);
    if (bank == BANK_STACK)
        snapshot->stack_size = hex_decode(words->items[4], snapshot->bytes[bank], BANK_SIZE);
    else if (number < BANK_REGISTERS &&
             hex_decode(words->items[4], snapshot->bytes[bank] + number * unit, unit) == unit)
        snapshot->names[bank][number] = words->items[3];
}

// "snapshot SIDE CALL WORD IS-BIG-ENDIAN SINGLES STACK-POINTER"
Snapshot *snapshot_read(Arena *arena, const Strings *lines, size_t count, bool is_return)
{
    const char *heading = is_return ? "snapshot return " : "snapshot call ";
    size_t next = count;
    while (next && !starts_with(lines->items[next - 1], heading))
        next--;
    Strings words = split_words(arena, next ? lines->items[next - 1] : "");
    if (words.count != 7)
        return NULL;
    Snapshot *snapshot = arena_alloc(arena, sizeof *snapshot);
    *snapshot = (Snapshot){.call = strtoul(words.items[2], NULL, 10),
                           .is_return = is_return,
                           .word = equal(words.items[3], "8") ? 8 : 4,
                           .is_big_endian = equal(words.items[4], "1"),
                           .singles = strtoul(words.items[5], NULL, 10),
                           .stack_pointer = strtoull(words.items[6], NULL, 16)};
    for (; next < count && starts_with(lines->items[next], "held "); next++) {
        words = split_words(arena, lines->items[next]);
        take_line(snapshot, &words);
    }
    return snapshot;
}

static bool was_shown(const Snapshot *snapshot, Slot slot)
{
    size_t unit = unit_of(snapshot, slot.bank), end = slot.offset + slot.size;
    if (end > size_of(snapshot, slot.bank))
        return false;
    return slot.bank == BANK_STACK || (snapshot->names[slot.bank][slot.offset / unit] &&
                                       snapshot->names[slot.bank][(end - 1) / unit]);
}

// How many bytes of less weight a value of `size` bytes has than its byte `index`.
static size_t weight_of(const Snapshot *snapshot, size_t index, size_t size)
{
    return snapshot->is_big_endian ? size - 1 - index : index;
}

static uint64_t bits_in(const Snapshot *snapshot, Slot slot)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < slot.size; i++)
        bits |= (uint64_t)snapshot->bytes[slot.bank][slot.offset + i]
                << 8 * weight_of(snapshot, i, slot.size);
    return bits;
}

bool snapshot_holds(const Snapshot *snapshot, Slot slot, char scalar, const char *value)
{
    return was_shown(snapshot, slot) && value_is(scalar, value, bits_in(snapshot, slot), slot.size);
}

Slots snapshot_search(Arena *arena, const Snapshot *snapshot, char scalar, const char *value)
{
    Slots found = {0};
    size_t sizes[] = {scalar_size(scalar, snapshot->word), sizeof(double)};
    for (size_t i = 0; i < (scalar == 'f' ? 2 : 1); i++)
        for (Bank bank = 0; bank < BANK_COUNT; bank++) {
            size_t step = unit_of(snapshot, bank);
            if (bank == BANK_REAL && snapshot->singles)
                step /= snapshot->singles;
            if (step > sizes[i])
                step = sizes[i];
            for (Slot slot = {bank, 0, sizes[i]}; slot.offset < size_of(snapshot, bank);
                 slot.offset += step)
                if (snapshot_holds(snapshot, slot, scalar, value))
                    *APPEND(arena, found.items, found.count) = slot;
        }
    return found;
}

bool snapshot_points_at(const Snapshot *snapshot, Slot slot, size_t reach)
{
    uint64_t address = snapshot->stack_pointer + slot.offset;
    for (Bank bank = 0; bank < BANK_COUNT && slot.bank == BANK_STACK; bank++)
        for (Slot word = {bank, 0, snapshot->word}; word.offset < size_of(snapshot, bank);
             word.offset += word.size)
            if (was_shown(snapshot, word) && bits_in(snapshot, word) >= snapshot->stack_pointer &&
                address - bits_in(snapshot, word) <= reach)
                return true;
    return false;
}

static const char *register_name(Arena *arena, const Snapshot *snapshot, Slot slot)
{
    size_t unit = unit_of(snapshot, slot.bank), number = slot.offset / unit;
    const char *const *names = snapshot->names[slot.bank];
    size_t within = slot.offset % unit;
    if (slot.size > unit)
        return format(arena, "%s:%s", names[number], names[number + 1]);
    if (within + slot.size > unit)
        return format(arena, "s%zu:s%zu", 2 * number + 1, 2 * number + 2);
    size_t low = snapshot->is_big_endian ? unit - within - slot.size : within;
    if (slot.bank == BANK_REAL && slot.size == sizeof(float) && low / slot.size < snapshot->singles)
        return format(arena, "s%zu", number * snapshot->singles + low / slot.size);
    if (!low)
        return names[number];
    return format(arena, "bits %zu to %zu of %s", 8 * low, 8 * (low + slot.size) - 1,
                  names[number]);
}

const char *slot_name(Arena *arena, const Snapshot *snapshot, Slot slot, char scalar)
{
    const char *name = slot.bank == BANK_STACK ? format(arena, "the stack at +%zu", slot.offset)
                                               : register_name(arena, snapshot, slot);
    bool is_widened = scalar == 'f' && slot.size == sizeof(double);
    return is_widened ? format(arena, "%s (as a double)", name) : name;
}

const char *slot_order(Arena *arena, const Snapshot *snapshot, Slot slot, uint64_t bits)
{
    Text order = {.arena = arena};
    text_format(&order, " %c%zu:", bank_letters[slot.bank], slot.offset);
    for (size_t i = 0; i < slot.size; i++)
        text_format(&order, "%02x",
                    (unsigned)(bits >> 8 * weight_of(snapshot, i, slot.size) & 0xff));
    return order.bytes;
}
