#include "codegen/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    OpClass class;
    size_t operands;
} operations[OP_COUNT] = {
#define OPERATION(id, ...) {__VA_ARGS__},
#include "codegen/operations.def"
};

const char *op_name(Op op)
{
    return operations[op].name;
}

OpClass op_class(Op op)
{
    return operations[op].class;
}

size_t op_operands(Op op)
{
    return operations[op].operands;
}

bool op_converts(Op op)
{
    return (op >= OP_CONVERT && op <= OP_BITS) || (op >= OP_CONVERT_HIGH && op <= OP_DOT);
}

static Op take_op(const char **at)
{
    size_t length = strcspn(*at, ".: )");
    for (Op op = 0; op < OP_COUNT; op++)
        if (*op_name(op) == **at && strlen(op_name(op)) == length &&
            memcmp(op_name(op), *at, length) == 0) {
            *at += length;
            return op;
        }
    abort();
}

static Type take_type(const char **at)
{
    size_t length = strcspn(*at, ":= )");
    Type type;
    if (!type_parse(*at, length, &type))
        abort();
    *at += length;
    return type;
}

static const char *take_name(Arena *arena, const char **at)
{
    size_t length = strcspn(*at, " )");
    *at += length;
    return copy_bytes(arena, *at - length, length);
}

static void take_leaf(Arena *arena, const char **at, Node *node)
{
    node->type = take_type(at);
    if (*(*at)++ == ':') {
        node->op = OP_VARIABLE;
        node->name = take_name(arena, at);
        return;
    }
    char *end;
    node->op = OP_LITERAL;
    if (type_is_vector(node->type)) {
        node->bits = strtoull(*at, &end, 16);
        node->high = strtoull(end + 1, &end, 16);
    } else {
        node->bits = bits_parse(node->type, *at, &end);
    }
    *at = end;
}

static Node *take_node(Arena *arena, const char **at)
{
    Node *node = arena_alloc(arena, sizeof *node);
    *node = (Node){.type = NO_TYPE, .name = ""};
    *at = skip_space(*at);
    if (**at != '(') {
        take_leaf(arena, at, node);
        return node;
    }
    ++*at;
    node->op = take_op(at);
    if (**at == '.') {
        ++*at;
        node->type = take_type(at);
    }
    if (**at == ':') {
        ++*at;
        node->name = take_name(arena, at);
    }
    for (*at = skip_space(*at); **at != ')'; *at = skip_space(*at)) {
        Node *child = take_node(arena, at);
        *APPEND(arena, node->children, node->count) = child;
    }
    ++*at;
    return node;
}

Node *node_parse(Arena *arena, const char *text)
{
    return take_node(arena, &text);
}

Program program_parse(Arena *arena, const char *text)
{
    Program program = {.root = take_node(arena, &text)};
    Rows *rows = &program.rows;
    size_t count = 0;
    if (!program.root->count || !program_entry(&program)->count)
        abort();
    rows->width = function_parameters(program_entry(&program))->count;
    for (text += strspn(text, " |"); *text; text += strspn(text, " ;")) {
        char *end;
        *APPEND(arena, rows->values, count) = strtoull(text, &end, 16);
        text = end;
    }
    rows->count = count / rows->width;
    return program;
}

const char *vector_text(Arena *arena, Type type, Vector vector)
{
    return format(arena, "%s=%" PRIx64 "_%" PRIx64, type_name(type), vector.low, vector.high);
}

static void add_node(Text *text, const Node *node)
{
    if (node->op == OP_VARIABLE) {
        text_format(text, "%s:%s", type_name(node->type), node->name);
        return;
    }
    if (node->op == OP_LITERAL && type_is_vector(node->type)) {
        text_add(text, vector_text(text->arena, node->type, (Vector){node->bits, node->high}));
        return;
    }
    if (node->op == OP_LITERAL) {
        text_format(text, "%s=%s", type_name(node->type),
                    bits_text(text->arena, node->type, node->bits));
        return;
    }
    text_format(text, "(%s", op_name(node->op));
    if (node->type != NO_TYPE)
        text_format(text, ".%s", type_name(node->type));
    if (*node->name)
        text_format(text, ":%s", node->name);
    for (size_t i = 0; i < node->count; i++) {
        text_add_char(text, ' ');
        add_node(text, node->children[i]);
    }
    text_add_char(text, ')');
}

const char *node_text(Arena *arena, const Node *node)
{
    Text text = {.arena = arena};
    add_node(&text, node);
    return text.bytes;
}

const char *program_text(Arena *arena, const Program *program)
{
    const Rows *rows = &program->rows;
    Text text = {.arena = arena};
    add_node(&text, program->root);
    text_add(&text, " |");
    for (size_t i = 0; i < rows->count * rows->width; i++) {
        char value[24];
        snprintf(value, sizeof value, "%s %" PRIx64, i && i % rows->width == 0 ? ";" : "",
                 rows->values[i]);
        text_add(&text, value);
    }
    return text.bytes;
}

const Node *program_entry(const Program *program)
{
    return program->root->children[program->root->count - 1];
}

const Node *program_function(const Node *root, const char *name)
{
    for (size_t i = 0; i < root->count; i++)
        if (equal(root->children[i]->name, name))
            return root->children[i];
    return NULL;
}

const Node *function_parameters(const Node *function)
{
    return function->children[0];
}

const Node *function_body(const Node *function)
{
    return function->children[1];
}

bool node_contains(const Node *node, Op op, const char *name)
{
    for (size_t i = 0; i < node->count; i++)
        if (node_contains(node->children[i], op, name))
            return true;
    return node->op == op && (!name || equal(node->name, name));
}

size_t node_size(const Node *node)
{
    size_t size = 1;
    for (size_t i = 0; i < node->count; i++)
        size += node_size(node->children[i]);
    return size;
}

const Bits *rows_at(const Rows *rows, size_t row)
{
    return rows->values + row * rows->width;
}

void rows_add(Arena *arena, Rows *rows, const Bits *row)
{
    size_t count = rows->count * rows->width;
    for (size_t i = 0; i < rows->width; i++)
        *APPEND(arena, rows->values, count) = row[i];
    rows->count++;
}
