#include "codegen/oracle.h"

#include "codegen/lanes.h"

#include <stdlib.h>
#include <string.h>

enum { STEP_LIMIT = 3000000, ARGUMENT_LIMIT = 64 };

// Some languages hold a real as an integer while they can, and an integer has no negative zero.
typedef struct {
    Bits bits;
    bool may_be_integer;
    Bits high; // of a vector
} Value;

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_RETURN, FLOW_THROW, FLOW_UNDEFINED } Flow;

typedef struct {
    int64_t address;
    Type type;
    Bits bits, high;
} Stored;

typedef struct {
    Value value;
    bool is_set;
} Slot;

typedef struct {
    const char *name;
    Type type;
    Slot *slots;
} Filled;

typedef struct {
    Arena arena;
    const Language *language;
    const Node *root;
    const Observer *observer;
    Flow flow;
    Value returned;
    size_t steps;
    Stored *memory;
    size_t stored_count;
    Filled *places;
    size_t place_count;
} Machine;

typedef struct {
    Value arguments[ARGUMENT_LIMIT];
    Value *locals;
    size_t local_count;
} Frame;

static Value evaluate(Machine *machine, Frame *frame, const Node *node);
static void execute(Machine *machine, Frame *frame, const Node *node);

static Value stop(Machine *machine, Flow flow)
{
    if (machine->flow != FLOW_UNDEFINED)
        machine->flow = flow;
    return (Value){0};
}

static Value *variable(Machine *machine, Frame *frame, const Node *node)
{
    size_t number = strtoul(node->name + 1, NULL, 10);
    if (*node->name == 'a')
        return &frame->arguments[number];
    while (frame->local_count <= number)
        *APPEND(&machine->arena, frame->locals, frame->local_count) =
            (Value){.may_be_integer = true};
    return &frame->locals[number];
}

// A language may take operands in any order, so one that is undefined counts even after a throw.
static bool evaluate_children(Machine *machine, Frame *frame, const Node *node, Value *values)
{
    bool threw = false;
    for (size_t i = 0; i < node->count && machine->flow == FLOW_ON; i++) {
        values[i] = evaluate(machine, frame, node->children[i]);
        if (machine->flow == FLOW_THROW) {
            threw = true;
            machine->flow = FLOW_ON;
        }
    }
    if (threw)
        stop(machine, FLOW_THROW);
    return machine->flow == FLOW_ON;
}

static Value operate(Machine *machine, const Node *node, const Value *operands)
{
    Bits pair[2] = {operands[0].bits, node->count > 1 ? operands[1].bits : 0};
    Value result = {.may_be_integer = operands[0].may_be_integer &&
                                      (node->count < 2 || operands[1].may_be_integer)};
    Gives gives = operation_apply(node, pair[0], pair[1], &result.bits);
    if (machine->observer)
        machine->observer->observe(machine->observer->context, node, pair);
    if (gives != GIVES_VALUE)
        return stop(machine, gives == GIVES_EXCEPTION ? FLOW_THROW : FLOW_UNDEFINED);
    bool is_negative_zero = type_is_real(node->type) && op_class(node->op) == CLASS_OPERATION &&
                            result.bits == bits_of_real(node->type, -0.0);
    if (is_negative_zero && result.may_be_integer && machine->language->narrows_reals)
        return stop(machine, FLOW_UNDEFINED);
    if (!type_is_real(node->type) || node->op == OP_FLOOR || node->op == OP_CEIL ||
        node->op == OP_TRUNC)
        result.may_be_integer = true;
    if (node->op == OP_MIN || node->op == OP_MAX)
        result.may_be_integer = operands[0].may_be_integer || operands[1].may_be_integer;
    return result;
}

static Value operate_on_lanes(Machine *machine, const Node *node, const Value *operands)
{
    Vector vectors[3], result;
    for (size_t i = 0; i < COUNT(vectors); i++)
        vectors[i] = (Vector){operands[i].bits, operands[i].high};
    if (lanes_apply(node, vectors, &result) != GIVES_VALUE)
        return stop(machine, FLOW_UNDEFINED);
    return (Value){result.low, .high = result.high};
}

// Bytes that are read as another type than they were written would show the byte order.
static Stored *memory_at(Machine *machine, const Node *node, const Value *operands, bool writing)
{
    int64_t size = type_width(node->type) / 8;
    int64_t address = (int64_t)operands[0].bits * size + (int64_t)operands[1].bits;
    if (address < -MEMORY_REACH || address + size > MEMORY_REACH || address % size)
        return NULL;
    for (EACH(Stored, stored, machine->memory, machine->stored_count))
        if (stored->address < address + size &&
            address < stored->address + type_width(stored->type) / 8)
            return stored->type == node->type ? stored : NULL;
    if (!writing)
        return NULL;
    Stored *fresh = APPEND(&machine->arena, machine->memory, machine->stored_count);
    *fresh = (Stored){.address = address, .type = node->type};
    return fresh;
}

static Value access_memory(Machine *machine, const Node *node, const Value *operands)
{
    Stored *stored = memory_at(machine, node, operands, node->op == OP_STORE);
    if (!stored)
        return stop(machine, FLOW_UNDEFINED);
    Value before = {stored->bits, !type_is_real(node->type), stored->high};
    if (node->op == OP_STORE || node->op == OP_EXCHANGE)
        *stored = (Stored){stored->address, node->type, operands[2].bits, operands[2].high};
    else if (node->op == OP_FETCH_ADD)
        stored->bits = bits_wrap(node->type, stored->bits + operands[2].bits);
    else if (node->op == OP_COMPARE_EXCHANGE && stored->bits == operands[2].bits)
        stored->bits = operands[3].bits;
    return before;
}

static Slot *slots_of(Machine *machine, const Node *node, const Place *place)
{
    for (EACH(Filled, filled, machine->places, machine->place_count))
        if (filled->type == node->type && equal(filled->name, node->name))
            return filled->slots;
    Slot *slots = arena_alloc(&machine->arena, place->slots * sizeof *slots);
    *APPEND(&machine->arena, machine->places, machine->place_count) =
        (Filled){node->name, node->type, slots};
    return slots;
}

static Value access_place(Machine *machine, const Node *node, const Value *operands)
{
    const Place *place = language_place(machine->language, node->name);
    if (!place)
        return stop(machine, FLOW_UNDEFINED);
    if (operands[0].bits >= place->slots)
        return stop(machine, place->checks_bounds ? FLOW_THROW : FLOW_UNDEFINED);
    Slot *slot = &slots_of(machine, node, place)[operands[0].bits];
    if (node->op == OP_PUT)
        *slot = (Slot){operands[1], true};
    return slot->is_set ? slot->value : stop(machine, FLOW_UNDEFINED);
}

static Value call(Machine *machine, const Node *function, const Value *arguments)
{
    Frame frame = {0};
    memcpy(frame.arguments, arguments, function_parameters(function)->count * sizeof *arguments);
    execute(machine, &frame, function_body(function));
    if (machine->flow == FLOW_THROW)
        return (Value){0};
    if (machine->flow != FLOW_RETURN)
        return stop(machine, FLOW_UNDEFINED);
    machine->flow = FLOW_ON;
    return machine->returned;
}

// What is inside is no operation of the program's, so no observer is told of it.
static Value call_shape(Machine *machine, const Node *node, const Value *operands)
{
    const Shape *shape = shapes_find(&machine->language->shapes, node->name);
    if (!shape || operands[0].bits >= SHAPE_OPERAND_LIMIT ||
        operands[1].bits >= SHAPE_OPERAND_LIMIT)
        return stop(machine, FLOW_UNDEFINED);
    const Observer *observer = machine->observer;
    machine->observer = NULL;
    Value result = call(machine, shape->gives, operands);
    machine->observer = observer;
    return result;
}

static Value evaluate(Machine *machine, Frame *frame, const Node *node)
{
    if (++machine->steps > STEP_LIMIT)
        return stop(machine, FLOW_UNDEFINED);
    if (node->op == OP_LITERAL)
        return (Value){node->bits, true, node->high};
    if (node->op == OP_VARIABLE)
        return *variable(machine, frame, node);
    if (node->op == OP_SELECT) {
        bool holds = evaluate(machine, frame, node->children[0]).bits;
        return machine->flow ? (Value){0} : evaluate(machine, frame, node->children[holds ? 1 : 2]);
    }
    Value *operands = (Value[4]){0};
    if (node->count > 4)
        operands = arena_alloc(&machine->arena, node->count * sizeof *operands);
    if (!evaluate_children(machine, frame, node, operands))
        return (Value){0};
    if (node_works_on_lanes(node))
        return operate_on_lanes(machine, node, operands);
    switch (node->op) {
    case OP_TRUTH:
        return operands[0];
    case OP_CALL:
        return call(machine, program_function(machine->root, node->name), operands);
    case OP_SHAPE:
        return call_shape(machine, node, operands);
    case OP_GET:
    case OP_PUT:
        return access_place(machine, node, operands);
    case OP_LOAD:
    case OP_STORE:
    case OP_EXCHANGE:
    case OP_FETCH_ADD:
    case OP_COMPARE_EXCHANGE:
        return access_memory(machine, node, operands);
    default:
        return operate(machine, node, operands);
    }
}

static void assign(Machine *machine, Frame *frame, const Node *node)
{
    Value value = evaluate(machine, frame, node->children[1]);
    if (machine->flow == FLOW_ON)
        *variable(machine, frame, node->children[0]) = value;
}

static void repeat(Machine *machine, Frame *frame, const Node *node)
{
    int64_t count = (int64_t)evaluate(machine, frame, node->children[1]).bits;
    for (int64_t i = 0; i < count && machine->flow == FLOW_ON; i++) {
        *variable(machine, frame, node->children[0]) = (Value){(Bits)i, .may_be_integer = true};
        execute(machine, frame, node->children[2]);
    }
    if (machine->flow == FLOW_BREAK)
        machine->flow = FLOW_ON;
}

static const Node *chosen_case(const Node *node, Bits value)
{
    for (size_t i = 1; i + 1 < node->count; i++)
        if (node->children[i]->children[0]->bits == value)
            return node->children[i]->children[1];
    return node->children[node->count - 1];
}

static void execute(Machine *machine, Frame *frame, const Node *node)
{
    if (++machine->steps > STEP_LIMIT)
        stop(machine, FLOW_UNDEFINED);
    if (machine->flow != FLOW_ON)
        return;
    switch (node->op) {
    case OP_DO:
        for (size_t i = 0; i < node->count; i++)
            execute(machine, frame, node->children[i]);
        break;
    case OP_SET:
        assign(machine, frame, node);
        break;
    case OP_UNLESS:
        if (!evaluate(machine, frame, node->children[0]).bits)
            execute(machine, frame, node->children[1]);
        break;
    case OP_IF:
        execute(machine, frame,
                node->children[evaluate(machine, frame, node->children[0]).bits ? 1 : 2]);
        break;
    case OP_SWITCH:
        execute(machine, frame,
                chosen_case(node, evaluate(machine, frame, node->children[0]).bits));
        break;
    case OP_LOOP:
        repeat(machine, frame, node);
        break;
    case OP_CATCH:
        assign(machine, frame, node);
        if (machine->flow == FLOW_THROW) {
            machine->flow = FLOW_ON;
            execute(machine, frame, node->children[2]);
        }
        break;
    case OP_RETURN:
        machine->returned = evaluate(machine, frame, node->children[0]);
        if (machine->flow == FLOW_ON)
            stop(machine, FLOW_RETURN);
        break;
    case OP_BREAK:
    case OP_THROW:
        stop(machine, node->op == OP_BREAK ? FLOW_BREAK : FLOW_THROW);
        break;
    case OP_STORE:
    case OP_PUT:
        evaluate(machine, frame, node);
        break;
    default:
        // The rest disturb the collector or the registers, and no value.
        break;
    }
}

Yield oracle_ask(const Language *language, const Program *program, size_t row,
                 const Observer *observer)
{
    const Node *entry = program_entry(program);
    Machine machine = {.language = language, .root = program->root, .observer = observer};
    Value arguments[ARGUMENT_LIMIT];
    for (size_t i = 0; i < program->rows.width; i++)
        arguments[i] =
            (Value){rows_at(&program->rows, row)[i],
                    .may_be_integer = !type_is_real(function_parameters(entry)->children[i]->type)};
    Value result = call(&machine, entry, arguments);
    arena_free(&machine.arena);
    if (machine.flow == FLOW_THROW)
        return (Yield){.gives = language->reports_exceptions ? GIVES_EXCEPTION : GIVES_NOTHING};
    return (Yield){machine.flow == FLOW_ON ? GIVES_VALUE : GIVES_NOTHING, result.bits};
}

void oracle_keep_defined_rows(Arena *arena, const Language *language, Program *program)
{
    Rows kept = {.width = program->rows.width};
    for (size_t i = 0; i < program->rows.count; i++)
        if (oracle_ask(language, program, i, NULL).gives != GIVES_NOTHING)
            rows_add(arena, &kept, rows_at(&program->rows, i));
    program->rows = kept;
}
