#include "codegen/builder.h"

#include "base/hash.h"
#include "base/random.h"
#include "codegen/oracle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// An exception costs a runtime as much as a thousand other rows.
enum { MOST_EXCEPTIONS = 48, PARAMETER_LIMIT = 8, ORDINARY_ROWS = 3 };

const char *builder_text(Builder *builder, const char *pattern, ...)
{
    va_list values;
    va_start(values, pattern);
    const char *text = format_list(&builder->scratch, pattern, values);
    va_end(values);
    return text;
}

const char *builder_literal(Builder *builder, Type type, Bits bits)
{
    return builder_text(builder, "%s=%s", type_name(type),
                        bits_text(&builder->scratch, type, bits));
}

Rows rows_of(Builder *builder, Values values)
{
    return rows_times(builder, (Rows){.count = 1}, values);
}

// The second value comes first in the first row, so that its operands differ.
Rows rows_times(Builder *builder, Rows rows, Values values)
{
    Rows product = {.width = rows.width + 1};
    Bits row[PARAMETER_LIMIT];
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < values.count; j++) {
            for (size_t k = 0; k < rows.width; k++)
                row[k] = rows_at(&rows, i)[k];
            row[rows.width] = values.items[(j + 2 * rows.width) % values.count];
            rows_add(&builder->scratch, &product, row);
        }
    return product;
}

Rows rows_drawn(Builder *builder, const Type *types, size_t width, size_t count, uint64_t seed)
{
    Arena *arena = &builder->scratch;
    Rows rows = {.width = width};
    Bits *row = arena_alloc(arena, width * sizeof *row);
    Values lists[SCALAR_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < width; j++) {
            Type type = types[j];
            if (!lists[type].count)
                lists[type] = values_all(arena, type);
            int small = (int)random_below(&seed, 200) - 60;
            if (i >= ORDINARY_ROWS && random_below(&seed, 4))
                row[j] = lists[type].items[random_below(&seed, lists[type].count)];
            else
                row[j] = type_is_real(type) ? bits_of_real(type, small + 0.25)
                                            : bits_of_small(type, small);
        }
        rows_add(arena, &rows, row);
    }
    return rows;
}

// A tracing compiler is warmed once on the first row and once on the second, so those two are to
// take different paths.
static Rows choose_rows(Arena *arena, const Language *language, const Program *program)
{
    const Rows *rows = &program->rows;
    Yield *answers = arena_alloc(arena, rows->count * sizeof *answers);
    size_t *order = NULL, count = 0, exceptions = 0, seen = 0;
    for (size_t i = 0; i < rows->count; i++) {
        answers[i] = oracle_ask(language, program, i, NULL);
        exceptions += answers[i].gives == GIVES_EXCEPTION;
    }
    size_t stride = exceptions / MOST_EXCEPTIONS + 1;
    for (size_t i = 0; i < rows->count; i++)
        if (answers[i].gives == GIVES_VALUE ||
            (answers[i].gives == GIVES_EXCEPTION && seen++ % stride == 0))
            *APPEND(arena, order, count) = i;
    for (size_t i = 1; i < count; i++)
        if (answers[order[i]].bits != answers[order[0]].bits) {
            size_t different = order[i];
            order[i] = order[1];
            order[1] = different;
            break;
        }
    Rows chosen = {.width = rows->width};
    for (size_t i = 0; i < count; i++)
        rows_add(arena, &chosen, rows_at(rows, order[i]));
    return chosen;
}

static uint64_t hash_form(uint64_t hash, const Node *node)
{
    hash = hash_text(hash_text(hash + node->type, op_name(node->op)), node->name);
    for (size_t i = 0; i < node->count; i++)
        hash = hash_form(hash, node->children[i]);
    return hash;
}

// These have no opposite of their own width, which is where code generators most often go wrong.
static bool has_least_integer(const Node *node)
{
    bool is_signed_literal = node->op == OP_LITERAL && (node->type == I32 || node->type == I64);
    if (is_signed_literal && ((int64_t)node->bits == INT32_MIN || (int64_t)node->bits == INT64_MIN))
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (has_least_integer(node->children[i]))
            return true;
    return false;
}

static size_t count_nodes(const Node *node, OpClass class)
{
    size_t count = op_class(node->op) == class && node->op != OP_VARIABLE;
    for (size_t i = 0; i < node->count; i++)
        count += count_nodes(node->children[i], class);
    return count;
}

// One operation on variables alone, which is the least that shows the operation to work.
static bool is_one_operation(const Node *root)
{
    return count_nodes(root, CLASS_OPERATION) == 1 && !count_nodes(root, CLASS_LEAF);
}

// The first of a form is kept if any is. After it each form takes its turn at another constant.
static bool is_thinned_out(Builder *builder, Arena *arena, const Node *root)
{
    uint64_t form = hash_form(0, root);
    if (builder->form_step && form / 1000 % builder->form_step && !is_one_operation(root))
        return true;
    const char *key = format(arena, "%" PRIx64, form);
    json_int_t seen = json_integer_value(json_object_get(builder->taken, key));
    json_object_set_new(builder->taken, key, json_integer(seen + 1));
    if (!seen || has_least_integer(root))
        return false;
    return ((uint64_t)seen + form % 1000) % builder->constant_step;
}

static void note_lacking(Builder *builder, const Node *root)
{
    Strings own = {.arena = builder->lacking.arena};
    language_add_lacking(builder->language, root, &own);
    builder->passed_over += own.count > 0;
    for (EACH(const char *, key, own.items, own.count))
        strings_add_once(&builder->lacking, *key);
    if (own.count && (!builder->least_lacking.count || own.count < builder->least_lacking.count))
        builder->least_lacking = own;
}

// The hash keeps `diff` from pairing the cells of two seeds.
static bool add_parsed(Builder *builder, Arena *arena, const char *label, const char *functions,
                       Rows rows)
{
    const char *name = format(arena, "codegen-%s/%s-%08" PRIx32, builder->kind, label,
                              (uint32_t)hash_text(0, functions));
    bool is_in_sample = !builder->sample_step || hash_text(0, name) % builder->sample_step == 0;
    if (!is_in_sample && !builder->lacking.arena)
        return false;
    Program program = {node_parse(arena, format(arena, "(program %s)", functions)), rows};
    if (function_parameters(program_entry(&program))->count != rows.width)
        abort();
    if (builder->lacking.arena)
        note_lacking(builder, program.root);
    if (!builder->taken)
        builder->taken = json_object();
    if (!is_in_sample || json_object_get(builder->taken, name) ||
        !language_can_spell(builder->language, program.root))
        return false;
    if (!builder->sample_step && is_thinned_out(builder, arena, program.root))
        return false;
    program.rows = choose_rows(arena, builder->language, &program);
    if (!program.rows.count)
        return false;
    json_object_set_new(builder->taken, name, json_true());
    builder->names.arena = builder->arena;
    strings_add(&builder->names, copy(builder->arena, name));
    const char *text = copy(builder->arena, program_text(arena, &program));
    builder->family_text += strlen(text);
    if (builder->most_text && builder->family_text > builder->most_text) {
        builder->family++;
        builder->family_text = strlen(text);
    }
    *APPEND(builder->arena, builder->checks.items, builder->checks.count) =
        (Check){text, .family = builder->family};
    return true;
}

bool add_program(Builder *builder, const char *label, const char *functions, Rows rows)
{
    Arena arena = {0};
    bool added = add_parsed(builder, &arena, label, functions, rows);
    arena_free(&arena);
    return added;
}

static void find_parameters(const Node *node, const Node **parameters)
{
    if (node->op == OP_VARIABLE && *node->name == 'a')
        parameters[strtoul(node->name + 1, NULL, 10)] = node;
    for (size_t i = 0; i < node->count; i++)
        find_parameters(node->children[i], parameters);
}

void add_statements(Builder *builder, const char *label, Type result, const char *statements,
                    Rows rows)
{
    const char *body = builder_text(builder, "(do %s)", statements);
    const Node *parameters[PARAMETER_LIMIT] = {0};
    find_parameters(node_parse(&builder->scratch, body), parameters);
    Text text = {.arena = &builder->scratch};
    text_format(&text, "(function.%s:0 (parameters", type_name(result));
    for (size_t i = 0; i < rows.width; i++)
        text_format(&text, " %s:a%zu", type_name(parameters[i] ? parameters[i]->type : I32), i);
    text_format(&text, ") %s)", body);
    add_program(builder, label, text.bytes, rows);
}

void add_expression(Builder *builder, const char *expression, Rows rows)
{
    const Node *node = node_parse(&builder->scratch, expression);
    const char *label = builder_text(builder, "%s-%s", op_name(node->op), type_name(node->type));
    add_statements(builder, label, node->type, builder_text(builder, "(return %s)", expression),
                   rows);
}

void builder_end(Builder *builder)
{
    arena_free(&builder->scratch);
    json_decref(builder->taken);
    builder->taken = NULL;
}
