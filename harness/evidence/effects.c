#include "evidence/effects.h"

#include "base/pattern.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 20, BYTES_BEFORE = 128, BYTES_AFTER = 384, DEPTH_LIMIT = 16 };

typedef struct {
    const char *name; // of the whole register; NULL for a number
    bool is_half;
    uint64_t number;
} Operand;

typedef struct {
    const char *name;
    Value value;
} Holding;

typedef struct {
    Pattern *mnemonics;
    Strings shapes, assignments;
} Row;

typedef struct {
    Arena *arena;
    const Cpu *cpu;
    Row *rows;
    size_t row_count;
    Strings aliases, halves, zeros;
    Flow flow;

    Holding *holdings;
    size_t holding_count;
    size_t at; // the instruction in hand, which has these operands
    Operand operands[MOST_OPERANDS];
    size_t operand_count;
    const char *cursor; // in the assignment in hand
} Machine;

static void read_rows(Machine *machine)
{
    Arena *arena = machine->arena;
    Strings rows = split(arena, cpu_get(machine->cpu, CPU_EFFECTS), ";");
    for (EACH(const char *, text, rows.items, rows.count)) {
        size_t size = strcspn(*text, ":");
        Strings head = split(arena, copy_bytes(arena, *text, size), " \t\n");
        if (!head.count || !(*text)[size])
            continue;
        const char *pattern = format(arena, "^(%s)( |$)", head.items[0]);
        Row *row = APPEND(arena, machine->rows, machine->row_count);
        row->mnemonics = pattern_compile(arena, pattern, PATTERN_EXACT_CASE, &(Error){0});
        row->shapes = head;
        row->assignments = split(arena, *text + size + 1, ",");
    }
}

// "w0-1=x0-1" gives w0 x0 w1 x1.
static Strings read_pairs(Arena *arena, const char *list)
{
    Strings words = split_words(arena, list), pairs = {.arena = arena};
    for (EACH(const char *, word, words.items, words.count)) {
        Strings sides = split(arena, *word, "=");
        if (sides.count != 2)
            continue;
        Strings from = register_names(arena, sides.items[0]);
        Strings to = register_names(arena, sides.items[1]);
        for (size_t i = 0; i < from.count && i < to.count; i++)
            strings_add_all(&pairs, WORDS(from.items[i], to.items[i]));
    }
    return pairs;
}

static const char *paired_with(const Strings *pairs, const char *name)
{
    for (size_t i = 0; i < pairs->count; i += 2)
        if (equal(pairs->items[i], name))
            return pairs->items[i + 1];
    return NULL;
}

// False if the word is no register.
static bool read_register(const Machine *machine, const char *word, Operand *operand)
{
    const char *alias = paired_with(&machine->aliases, word);
    const char *whole = paired_with(&machine->halves, word);
    *operand = (Operand){.name = word + (*word == '$'), .is_half = whole != NULL};
    if (alias || whole)
        operand->name = alias ? alias : whole;
    return isalpha((unsigned char)*operand->name);
}

// Fills in the operands, and gives their shape: "R,[R,N]" for "ldr x0, [x1, #8]".
static const char *read_operands(Machine *machine, const char *text)
{
    Text shape = {.arena = machine->arena};
    machine->operand_count = 0;
    for (const char *at = text + strcspn(text, " ");
         *at && machine->operand_count < MOST_OPERANDS;) {
        Operand *operand = &machine->operands[machine->operand_count];
        size_t size = *at == '$';
        while (isalnum((unsigned char)at[size]))
            size++;
        if (size && read_register(machine, copy_bytes(machine->arena, at, size), operand)) {
            text_add_char(&shape, 'R');
            machine->operand_count++;
            at += size;
        } else if (isdigit((unsigned char)at[*at == '-'])) {
            char *end;
            *operand = (Operand){.number = strtoull(at, &end, 0)};
            text_add_char(&shape, 'N');
            machine->operand_count++;
            at = end;
        } else {
            if (!strchr(" #%*.", *at))
                text_add_char(&shape, *at);
            at++;
        }
    }
    return text_string(&shape);
}

static Value constant(uint64_t number)
{
    return (Value){VALUE_CONSTANT, .number = number};
}

static Action *action_in_hand(const Machine *machine)
{
    return &machine->flow.actions[machine->at];
}

static Value *bound(Machine *machine, const char *name)
{
    for (EACH(Holding, holding, machine->holdings, machine->holding_count))
        if (equal(holding->name, name))
            return &holding->value;
    Holding *holding = APPEND(machine->arena, machine->holdings, machine->holding_count);
    *holding = (Holding){.name = name};
    return &holding->value;
}

static Value low_half(Value value)
{
    value.number &= UINT32_MAX;
    if (value.kind != VALUE_CONSTANT)
        value.kind = VALUE_UNKNOWN;
    return value;
}

static Value place_of_code(const Machine *machine, bool is_next)
{
    const Instruction *instruction = action_in_hand(machine)->instruction;
    return (Value){VALUE_CONSTANT, instruction->address + (is_next ? instruction->size : 0),
                   .is_pc_relative = true};
}

static Value read_operand(Machine *machine, Operand operand)
{
    if (!operand.name)
        return constant(operand.number);
    if (strings_have(&machine->zeros, operand.name))
        return constant(0);
    if (equal(operand.name, cpu_role(machine->cpu, ROLE_PC)))
        return place_of_code(machine, true);
    Value value = *bound(machine, operand.name);
    return operand.is_half ? low_half(value) : value;
}

static void write_operand(Machine *machine, Operand operand, Value value)
{
    value.makers |= (uint64_t)1 << machine->at % MAKERS_KEPT;
    if (equal(operand.name, "pc")) {
        action_in_hand(machine)->target = value;
        action_in_hand(machine)->leaves = true;
    } else if (operand.name) {
        *bound(machine, operand.name) = operand.is_half ? low_half(value) : value;
    }
}

// a to f are the first operands, z is the last, and n is how many there are. One that the
// instruction lacks is 0. A longer word is a register.
static Operand operand_named(const Machine *machine, const char *word)
{
    size_t index = *word == 'z' ? machine->operand_count - 1 : (size_t)(*word - 'a');
    if (!*word || word[1])
        return (Operand){.name = word};
    if (*word == 'n')
        return (Operand){.number = machine->operand_count};
    return index < machine->operand_count ? machine->operands[index] : (Operand){0};
}

static uint64_t calculate(char operation, uint64_t left, uint64_t right)
{
    switch (operation) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '&':
        return left & right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '<':
        return right < 64 ? left << right : 0;
    default:
        return right < 64 ? left >> right : 0;
    }
}

static bool has_constant(const Value *value)
{
    return value->kind == VALUE_CONSTANT || value->kind == VALUE_INDEXED;
}

static ValueSort kind_of_result(char operation, const Value *left, const Value *right)
{
    if (right->kind == VALUE_CONSTANT && left->kind == VALUE_CONSTANT)
        return VALUE_CONSTANT;
    if (right->kind == VALUE_CONSTANT && left->kind == VALUE_STACK && strchr("+-", operation))
        return VALUE_STACK;
    if (operation == '+' && (has_constant(left) || has_constant(right)))
        return VALUE_INDEXED;
    return VALUE_UNKNOWN;
}

static Value combine(char operation, Value left, Value right)
{
    Value result = {kind_of_result(operation, &left, &right), .makers = left.makers | right.makers};
    if (result.kind == VALUE_UNKNOWN)
        return result;
    if (result.kind == VALUE_INDEXED) {
        left = has_constant(&left) ? left : constant(0);
        right = has_constant(&right) ? right : constant(0);
    }
    result.number = calculate(operation, left.number, right.number);
    result.is_pc_relative = left.is_pc_relative || right.is_pc_relative;
    for (size_t i = 0; i < left.field_count && operation != '>'; i++) {
        result.fields[result.field_count] = left.fields[i];
        result.fields[result.field_count++].edge += operation == '<' ? right.number % 64 : 0;
    }
    for (size_t i = 0; i < right.field_count && result.field_count < MOST_FIELDS; i++)
        result.fields[result.field_count++] = right.fields[i];
    return result;
}

// s12(x) and u16(x) extend the low bits of x, and note them as a field.
static Value as_field(const Machine *machine, const char *word, Value value)
{
    unsigned width = (unsigned)strtoul(word + 1, NULL, 10);
    if (value.kind != VALUE_CONSTANT || !width || width > 64)
        return (Value){.makers = value.makers};
    uint64_t top = (uint64_t)1 << (width - 1);
    Field field = {machine->at, width, *word == 's', (value.number & top) != 0};
    value.number &= top | (top - 1);
    if (field.is_signed)
        value.number = (value.number ^ top) - top;
    if (value.field_count < MOST_FIELDS)
        value.fields[value.field_count++] = field;
    return value;
}

static Value load(Machine *machine, Value address)
{
    const Flow *flow = &machine->flow;
    Value loaded = {.makers = address.makers};
    action_in_hand(machine)->address = address;
    if (address.kind != VALUE_STACK)
        return loaded;
    loaded = (Value){VALUE_SLOT, address.number, .at = machine->at};
    // An epilogue may load the SP from where the prologue stored it.
    for (EACH(const StackStore, store, flow->stores, flow->store_count))
        if (store->at >= action_in_hand(machine)->entry && store->slot == address.number &&
            store->value.kind == VALUE_STACK)
            loaded = store->value;
    return loaded;
}

static bool take(Machine *machine, char mark)
{
    machine->cursor = skip_space(machine->cursor);
    if (*machine->cursor != mark)
        return false;
    machine->cursor++;
    return true;
}

static const char *take_word(Machine *machine)
{
    const char *start = machine->cursor = skip_space(machine->cursor);
    machine->cursor += *start == '-';
    while (isalnum((unsigned char)*machine->cursor))
        machine->cursor++;
    return copy_bytes(machine->arena, start, (size_t)(machine->cursor - start));
}

static Value evaluate(Machine *machine, char closing, int depth);

static Value evaluate_term(Machine *machine, int depth)
{
    if (take(machine, '?') || depth > DEPTH_LIMIT)
        return (Value){0};
    if (take(machine, '('))
        return evaluate(machine, ')', depth + 1);
    if (take(machine, '['))
        return load(machine, evaluate(machine, ']', depth + 1));
    if (take(machine, '#')) {
        const char *name = operand_named(machine, take_word(machine)).name;
        return constant(name ? strtoull(name + strcspn(name, "0123456789"), NULL, 10) : 0);
    }
    const char *word = take_word(machine);
    if (!isalpha((unsigned char)*word))
        return constant(strtoull(word, NULL, 0));
    if (take(machine, '('))
        return as_field(machine, word, evaluate(machine, ')', depth + 1));
    if (equal(word, "pc") || equal(word, "next"))
        return place_of_code(machine, equal(word, "next"));
    return read_operand(machine, operand_named(machine, word));
}

// From left to right: no operator binds more tightly than another.
static Value evaluate(Machine *machine, char closing, int depth)
{
    Value value = evaluate_term(machine, depth);
    for (;;) {
        const char *at = skip_space(machine->cursor);
        if (!*at || !strchr("+-*&|^<>", *at))
            break;
        machine->cursor = at + 1 + (at[1] == *at);
        value = combine(*at, value, evaluate_term(machine, depth));
    }
    if (closing)
        take(machine, closing);
    return value;
}

static void assign(Machine *machine, const char *assignment)
{
    Flow *flow = &machine->flow;
    machine->cursor = assignment;
    if (!take(machine, '[')) {
        Operand destination = operand_named(machine, take_word(machine));
        if (take(machine, '='))
            write_operand(machine, destination, evaluate(machine, 0, 0));
        return;
    }
    Value address = evaluate(machine, ']', 0);
    action_in_hand(machine)->address = address;
    if (!take(machine, '=') || address.kind != VALUE_STACK)
        return;
    StackStore store = {machine->at, address.number, evaluate(machine, 0, 0)};
    *APPEND(machine->arena, flow->stores, flow->store_count) = store;
}

// An instruction that no row describes may change the link register wherever it names it.
static void run_instruction(Machine *machine, const char *text)
{
    const char *shape = read_operands(machine, text), *link = cpu_role(machine->cpu, ROLE_LINK);
    for (EACH(const Row, row, machine->rows, machine->row_count)) {
        bool fits = row->shapes.count == 1 || strings_have(&row->shapes, shape);
        if (!fits || pattern_match(row->mnemonics, text, NULL) != MATCH_FOUND)
            continue;
        for (EACH(const char *, assignment, row->assignments.items, row->assignments.count))
            assign(machine, *assignment);
        return;
    }
    Value result = {0};
    for (size_t i = 1; i < machine->operand_count; i++) {
        result.makers |= read_operand(machine, machine->operands[i]).makers;
        if (equal(machine->operands[i].name, link))
            *bound(machine, link) = (Value){0};
    }
    write_operand(machine, operand_named(machine, "a"), result);
}

static void enter_routine(Machine *machine)
{
    machine->holdings = NULL;
    machine->holding_count = 0;
    *bound(machine, cpu_role(machine->cpu, ROLE_SP)) = (Value){.kind = VALUE_STACK};
    *bound(machine, cpu_role(machine->cpu, ROLE_LINK)) = (Value){.kind = VALUE_LINK};
}

// Once any delay slot has run.
static void transfer_control(Machine *machine, size_t at)
{
    Action *action = &machine->flow.actions[at];
    action->sp_after = *bound(machine, cpu_role(machine->cpu, ROLE_SP));
    for (EACH(Holding, holding, machine->holdings, machine->holding_count)) {
        Value *value = &holding->value;
        if (value->kind == VALUE_CONSTANT)
            *APPEND(machine->arena, action->constants, action->constant_count) = *value;
        if (value->kind == VALUE_LINK)
            *value = (Value){VALUE_LINK, .at = at, .holder = holding->name};
        else if (value->kind != VALUE_STACK && value->kind != VALUE_CALL_LINK)
            *value = (Value){0};
    }
    Strings results = cpu_registers(machine->arena, machine->cpu, CPU_RESULT_REGISTERS);
    if (results.count)
        bound(machine, results.items[0])->makers = (uint64_t)1 << at % MAKERS_KEPT;
}

Flow flow_follow(const Evidence *evidence, Code code)
{
    Arena *arena = evidence->arena;
    const Cpu *cpu = &evidence->cpu;
    if (!code.count || !*cpu_get(cpu, CPU_EFFECTS))
        return (Flow){0};
    Machine machine = {arena, cpu, .aliases = read_pairs(arena, cpu_get(cpu, CPU_OTHER_NAMES)),
                       .halves = read_pairs(arena, cpu_get(cpu, CPU_LOW_HALVES)),
                       .zeros = cpu_registers(arena, cpu, CPU_ZERO)};
    Pattern *call = pattern_compile(arena, cpu_get(cpu, CPU_CALL), PATTERN_EXACT_CASE, &(Error){0});
    Action *actions = arena_alloc(arena, code.count * sizeof *actions);
    size_t delay = *cpu_get(cpu, CPU_RETURN_OFFSET) != '\0', entry = 0;
    read_rows(&machine);
    machine.flow = (Flow){actions, .count = code.count};
    for (size_t at = 0; at < code.count; at++) {
        if (at == entry)
            enter_routine(&machine);
        machine.at = at;
        actions[at] =
            (Action){&code.items[at], entry, .sp_before = *bound(&machine, cpu_role(cpu, ROLE_SP))};
        run_instruction(&machine, code.items[at].text);
        if (pattern_match(call, code.items[at].text, NULL) == MATCH_FOUND) {
            actions[at].is_call = true;
            actions[at].leaves = false;
            *bound(&machine, cpu_role(cpu, ROLE_LINK)) = (Value){VALUE_CALL_LINK, .at = at};
        }
        const Action *branch = at >= delay ? &actions[at - delay] : NULL;
        if (branch && (branch->is_call || branch->leaves))
            transfer_control(&machine, at - delay);
        if (branch && branch->leaves)
            entry = at + 1;
    }
    return machine.flow;
}

Flow flow_around(Evidence *evidence, uint64_t address)
{
    bool thumb = *cpu_get(&evidence->cpu, CPU_THUMB_FLAG) && address & 1;
    const Region *region = evidence_region(evidence, address);
    if (!region || !*cpu_get(&evidence->cpu, CPU_EFFECTS))
        return (Flow){0};
    address -= thumb;
    uint64_t room = address - region->start;
    Code code =
        disassemble_before(evidence, address, room < BYTES_BEFORE ? room : BYTES_BEFORE, thumb);
    Code rest = disassemble(evidence, address, BYTES_AFTER, thumb);
    for (EACH(const Instruction, each, rest.items, rest.count))
        *APPEND(evidence->arena, code.items, code.count) = *each;
    return flow_follow(evidence, code);
}

const Action *flow_action_at(const Flow *flow, uint64_t address)
{
    for (EACH(const Action, action, flow->actions, flow->count))
        if (address - action->instruction->address < action->instruction->size)
            return action;
    return NULL;
}

Strings flow_makers(Arena *arena, const Flow *flow, const Action *user, const Value *value)
{
    Strings makers = {.arena = arena};
    size_t end = (size_t)(user - flow->actions);
    for (size_t at = user->entry; at < end; at++) {
        const Instruction *maker = flow->actions[at].instruction;
        if (end - at < MAKERS_KEPT && value->makers >> at % MAKERS_KEPT & 1)
            strings_add(&makers, format(arena, "`%s` at 0x%" PRIx64, maker->text, maker->address));
    }
    return makers;
}
