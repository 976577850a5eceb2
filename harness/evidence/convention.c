#include "evidence/convention.h"

enum { DOUBLE = 8, MOST_FLOAT_REGISTERS = 64 };

// What is left to give out to one call's arguments, or to its result.
typedef struct {
    Arena *arena;
    const Cpu *cpu;
    Strings general, floats, singles;
    size_t next_general, next_stack; // in words
    uint64_t floats_taken;           // a bit for each register; each single, where there are those
    bool has_had_integer;
    Spots spots;
} Places;

bool convention_is_known(const Cpu *cpu)
{
    return *cpu_get(cpu, CPU_RESULT_REGISTERS) != '\0';
}

bool convention_has(Arena *arena, const Cpu *cpu, Habit habit)
{
    Strings habits = split_words(arena, cpu_get(cpu, CPU_CONVENTION));
    return strings_have(&habits, cpu_habit_name(habit));
}

static bool has(const Places *places, Habit habit)
{
    return convention_has(places->arena, places->cpu, habit);
}

static size_t round_up(size_t number, size_t unit)
{
    return (number + unit - 1) / unit * unit;
}

static size_t size_of(const Places *places, Scalar scalar)
{
    return scalar.size ? scalar.size : places->cpu->word;
}

static size_t alignment_of(const Places *places, Scalar scalar)
{
    size_t size = size_of(places, scalar);
    return size > places->cpu->word && !has(places, HABIT_EVEN_PAIRS) ? places->cpu->word : size;
}

// The value as it lies in memory, a word at a time.
static Spots words_of(const Places *places, const Type *type, bool *needs_pair)
{
    size_t word = places->cpu->word, end = 0;
    Spots words = {0};
    *needs_pair = false;
    for (EACH(const Scalar, member, type->members, type->member_count)) {
        size_t start = round_up(end, alignment_of(places, *member));
        end = start + size_of(places, *member);
        if (alignment_of(places, *member) > word)
            *needs_pair = true;
        while (words.count * word < end)
            *APPEND(places->arena, words.items, words.count) = (Spot){.is_real = true};
        for (size_t i = start / word; i < words.count; i++) {
            words.items[i].size = end - i * word < word ? end - i * word : word;
            words.items[i].is_real = words.items[i].is_real && member->is_real;
        }
    }
    return words;
}

static void add_spot(Places *places, Spot spot, size_t parameter)
{
    spot.parameter = parameter;
    *APPEND(places->arena, places->spots.items, places->spots.count) = spot;
}

static const char *take_word(Places *places, bool on_stack)
{
    if (!on_stack && places->next_general < places->general.count)
        return places->general.items[places->next_general++];
    return format(places->arena, "the stack at +%zu", places->next_stack++ * places->cpu->word);
}

static void skip_to_pair(Places *places)
{
    if (places->next_general < places->general.count)
        places->next_general = round_up(places->next_general, 2);
    if (places->next_general >= places->general.count)
        places->next_stack = round_up(places->next_stack, 2);
}

// Where singles have names of their own, one may fill the gap before a double.
static bool take_float(Places *places, Spot *spot)
{
    size_t per_double = places->singles.count ? 2 : 1;
    size_t needed = spot->size == DOUBLE ? per_double : 1, first = 0;
    if (has(places, HABIT_FLOATS_BY_POSITION))
        first = places->next_general + places->next_stack;
    for (size_t at = first; at < places->floats.count * per_double && at < MOST_FLOAT_REGISTERS;
         at += needed) {
        uint64_t bits = (uint64_t)(2 * needed - 1) << at;
        if (places->floats_taken & bits)
            continue;
        places->floats_taken |= bits;
        spot->float_place = at + 1;
        spot->name = needed < per_double && at < places->singles.count
                         ? places->singles.items[at]
                         : places->floats.items[at / per_double];
        return true;
    }
    return false;
}

static size_t count_reals(const Type *type)
{
    size_t reals = 0;
    for (EACH(const Scalar, member, type->members, type->member_count))
        reals += member->is_real;
    return reals;
}

static bool goes_by_member(const Places *places, const Type *type)
{
    size_t reals = count_reals(type);
    if (!type->is_struct || !reals)
        return reals;
    if (type->member_count > (size_t)cpu_number(places->cpu, CPU_FLOAT_STRUCT_MEMBERS))
        return false;
    if (has(places, HABIT_STRUCTS_BY_MEMBER))
        return true;
    for (EACH(const Scalar, member, type->members, type->member_count))
        if (!member->is_real || member->size != type->members->size)
            return false;
    return true;
}

// All the parts go in registers, each in the bank for its kind, or none does.
static bool place_in_banks(Places *places, Spots parts, size_t parameter)
{
    Places tried = *places;
    for (EACH(Spot, part, parts.items, parts.count)) {
        if (part->is_real ? !take_float(&tried, part) : tried.next_general >= tried.general.count)
            return false;
        if (!part->is_real)
            part->name = take_word(&tried, false);
        else if (has(places, HABIT_FLOATS_BY_POSITION))
            take_word(&tried, false);
    }
    *places = tried;
    for (EACH(const Spot, part, parts.items, parts.count))
        add_spot(places, *part, parameter);
    return true;
}

static bool place_by_member(Places *places, const Type *type, size_t parameter)
{
    Spots parts = {0};
    if (places->has_had_integer && has(places, HABIT_LEADING_FLOATS))
        return false;
    for (EACH(const Scalar, member, type->members, type->member_count))
        *APPEND(places->arena, parts.items, parts.count) =
            (Spot){.size = size_of(places, *member), .is_real = member->is_real};
    return place_in_banks(places, parts, parameter);
}

static bool is_too_large(const Places *places, const Type *type, Spots words, CpuKey limit)
{
    return type->is_struct && *cpu_get(places->cpu, limit) &&
           words.count * places->cpu->word > (size_t)cpu_number(places->cpu, limit);
}

static void place_value(Places *places, const Type *type, size_t parameter)
{
    bool needs_pair, by_member = goes_by_member(places, type);
    bool shadows = has(places, HABIT_FLOATS_TAKE_WORDS), on_stack = false;
    Spots words = words_of(places, type, &needs_pair);
    if (by_member && place_by_member(places, type, parameter)) {
        if (!shadows || has(places, HABIT_FLOATS_BY_POSITION))
            return;
        if (needs_pair)
            skip_to_pair(places);
        for (size_t i = 0; i < words.count; i++)
            take_word(places, false);
        return;
    }
    places->has_had_integer = true;
    if (by_member && !shadows && !has(places, HABIT_FLOATS_SPILL_TO_WORDS)) {
        on_stack = true;
    } else if (parameter && is_too_large(places, type, words, CPU_STRUCT_ARGUMENT_SIZE)) {
        on_stack = has(places, HABIT_LARGE_STRUCTS_ON_STACK);
        if (!on_stack) {
            add_spot(
                places,
                (Spot){take_word(places, false), .size = places->cpu->word, .is_pointer = true},
                parameter);
            return;
        }
    } else if (type->is_struct && has(places, HABIT_STRUCTS_BY_WORD)) {
        if (place_in_banks(places, words, parameter))
            return;
        on_stack = !shadows;
    }
    if (needs_pair && on_stack)
        places->next_stack = round_up(places->next_stack, 2);
    else if (needs_pair)
        skip_to_pair(places);
    for (EACH(const Spot, word, words.items, words.count))
        add_spot(places,
                 (Spot){take_word(places, on_stack), .size = word->size, .is_real = word->is_real},
                 parameter);
}

static Places places_make(Arena *arena, const Cpu *cpu, CpuKey general, CpuKey floats)
{
    if (!*cpu_get(cpu, floats))
        floats = CPU_FLOAT_REGISTERS;
    return (Places){arena, cpu, cpu_registers(arena, cpu, general),
                    cpu_registers(arena, cpu, floats),
                    .singles = cpu_registers(arena, cpu, CPU_SINGLE_REGISTERS)};
}

static bool needs_result_pointer(const Places *places, const Type *type)
{
    if (!type->is_struct)
        return false;
    if (!cpu_number(places->cpu, CPU_STRUCT_RESULT_SIZE))
        return true;
    return !goes_by_member(places, type) &&
           is_too_large(places, type, words_of(places, type, &(bool){0}), CPU_STRUCT_RESULT_SIZE);
}

Layout convention_lay_out(Arena *arena, const Cpu *cpu, const Signature *signature)
{
    Places result = places_make(arena, cpu, CPU_RESULT_REGISTERS, CPU_FLOAT_RESULT_REGISTERS);
    Places arguments = places_make(arena, cpu, CPU_ARGUMENT_REGISTERS, CPU_FLOAT_REGISTERS);
    bool has_pointer = needs_result_pointer(&result, &signature->result);
    if (has_pointer) {
        const char *name = cpu_get(cpu, CPU_RESULT_POINTER);
        add_spot(&arguments, (Spot){*name ? name : take_word(&arguments, false), .size = cpu->word},
                 0);
        arguments.has_had_integer = true;
    } else {
        place_value(&result, &signature->result, 0);
    }
    for (size_t i = 0; i < signature->parameter_count; i++)
        place_value(&arguments, &signature->parameters[i], i + 1);
    return (Layout){arguments.spots, result.spots, has_pointer};
}
