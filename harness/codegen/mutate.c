#include "codegen/mutate.h"

#include "base/random.h"
#include "codegen/crossing.h"
#include "codegen/forms.h"

enum { MOST_CHANGES = 4, MOST_NODES = 3000 };

typedef struct {
    Node **items;
    size_t count;
} Nodes;

typedef struct {
    Builder *builder;
    uint64_t *state;
    Node *entry;
    Nodes values, blocks;
} Mutation;

static size_t draw(const Mutation *mutation, size_t limit)
{
    return random_below(mutation->state, limit);
}

// What names a variable, a case, an offset or a count has to stay as it is.
static void collect(Mutation *mutation, Node *node)
{
    Arena *arena = &mutation->builder->scratch;
    if (node->op == OP_DO && node->count > 1)
        *APPEND(arena, mutation->blocks.items, mutation->blocks.count) = node;
    if (op_class(node->op) <= CLASS_EXPRESSION && op_class(node->op) != CLASS_CONDITION &&
        !type_is_vector(node->type))
        *APPEND(arena, mutation->values.items, mutation->values.count) = node;
    size_t first = 0;
    if (node->op == OP_SET || node->op == OP_CASE || node->op == OP_GET || node->op == OP_PUT)
        first = 1;
    if (node->op == OP_LOOP || node->op == OP_CATCH || node->op == OP_LOAD ||
        node->op == OP_STORE || (node->op >= OP_EXCHANGE && node->op <= OP_COMPARE_EXCHANGE))
        first = 2;
    for (size_t i = first; i < node->count; i++)
        collect(mutation, node->children[i]);
}

static const char *another_operand(const Mutation *mutation, Type type)
{
    Builder *builder = mutation->builder;
    const Node *parameters = function_parameters(mutation->entry);
    const Node *parameter = parameters->children[draw(mutation, parameters->count)];
    if (parameter->type == type && draw(mutation, 3))
        return node_text(&builder->scratch, parameter);
    Values constants = values_immediate(&builder->scratch, type);
    return builder_literal(builder, type, constants.items[draw(mutation, constants.count)]);
}

// The value becomes an operand of one more operation, or another constant.
static void change_value(const Mutation *mutation, Node *node)
{
    Builder *builder = mutation->builder;
    const char *other = another_operand(mutation, node->type), *text = other;
    Strings forms = crossed_forms(builder, node->type);
    if (node->op != OP_LITERAL && forms.count)
        text = with_operands(builder, forms.items[draw(mutation, forms.count)],
                             node_text(&builder->scratch, node), other);
    Node *changed = node_parse(&builder->scratch, with_type(builder, text, node->type));
    if (changed->type != node->type)
        changed = node_parse(&builder->scratch,
                             builder_text(builder, "(convert.%s %s)", type_name(node->type),
                                          node_text(&builder->scratch, changed)));
    *node = *changed;
}

static void rename_place(Node *node, const char *old, const char *new)
{
    if ((node->op == OP_GET || node->op == OP_PUT) && equal(node->name, old))
        node->name = new;
    for (size_t i = 0; i < node->count; i++)
        rename_place(node->children[i], old, new);
}

// The last statement of a block may be the one that leaves it.
static void change_order(const Mutation *mutation, Node *block)
{
    size_t first = draw(mutation, block->count - 1), second = draw(mutation, block->count - 1);
    Node *moved = block->children[first];
    block->children[first] = block->children[second];
    block->children[second] = moved;
}

static void change(Mutation *mutation)
{
    const Language *language = mutation->builder->language;
    mutation->values = mutation->blocks = (Nodes){0};
    collect(mutation, mutation->entry->children[1]);
    if (mutation->blocks.count && !draw(mutation, 5)) {
        change_order(mutation, mutation->blocks.items[draw(mutation, mutation->blocks.count)]);
        return;
    }
    if (!mutation->values.count)
        return;
    Node *node = mutation->values.items[draw(mutation, mutation->values.count)];
    if (node->op == OP_GET && draw(mutation, 2))
        rename_place(mutation->entry, node->name,
                     language->places[draw(mutation, language->place_count)].name);
    else
        change_value(mutation, node);
}

bool add_mutant(Builder *builder, const char *label, const char *text, uint64_t *state)
{
    Program program = program_parse(&builder->scratch, text);
    const Node *root = program.root;
    Mutation mutation = {builder, state, .entry = root->children[root->count - 1]};
    if (node_size(root) > MOST_NODES)
        return false;
    for (size_t count = 1 + draw(&mutation, MOST_CHANGES); count--;)
        change(&mutation);
    Text functions = {.arena = &builder->scratch};
    for (size_t i = 0; i < root->count; i++)
        text_format(&functions, "%s ", node_text(&builder->scratch, root->children[i]));
    return add_program(builder, label, functions.bytes, program.rows);
}
