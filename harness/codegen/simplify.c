#include "codegen/simplify.h"

#include "codegen/fault.h"
#include "codegen/oracle.h"

#include <stdlib.h>
#include <string.h>

// Every candidate has to be compiled, so a large program gets fewer.
enum { MOST_CANDIDATES = 400, TEXT_BUDGET = 1 << 20, MOST_ISOLATED_ROWS = 24, WARMING_ROWS = 2 };

typedef struct {
    const Node *node;
    Rows rows; // the operands that it met, less its constants
} Sighting;

typedef struct {
    Arena *arena;
    const Language *language;
    const Program *program;
    size_t weight, text_size, limit;
    Checks candidates;
    json_t *taken;
    Sighting *sightings;
    size_t sighting_count;
} Simplifier;

// Each step lowers it, so shrinking ends.
static size_t tree_weight(const Node *node)
{
    size_t weight = node->op == OP_LITERAL ? 2 : 3;
    for (size_t i = 0; i < node->count; i++)
        weight += tree_weight(node->children[i]);
    return weight;
}

static size_t weight_of(const Program *program)
{
    return tree_weight(program->root) * 1000 +
           (program->rows.count < 1000 ? program->rows.count : 999);
}

static bool is_full(const Simplifier *simplifier)
{
    return simplifier->candidates.count >= simplifier->limit || simplifier->text_size > TEXT_BUDGET;
}

static bool calls(const Node *node, const char *name)
{
    for (size_t i = 0; i < node->count; i++)
        if (calls(node->children[i], name))
            return true;
    return node->op == OP_CALL && equal(node->name, name);
}

static Node *without_unused_functions(Arena *arena, const Node *root)
{
    Node *kept = arena_alloc(arena, sizeof *kept);
    *kept = (Node){.op = OP_PROGRAM, .type = TYPE_COUNT, .name = ""};
    for (size_t i = 0; i < root->count; i++)
        if (i + 1 == root->count || calls(root, root->children[i]->name))
            *APPEND(arena, kept->children, kept->count) = root->children[i];
    return kept;
}

static bool names(const Node *node, const char *variable)
{
    for (size_t i = 0; i < node->count; i++)
        if (names(node->children[i], variable))
            return true;
    return node->op == OP_VARIABLE && equal(node->name, variable);
}

// What was inside a loop may not be usable outside it: a `break`, or the loop's own variable.
static bool leaks_from_loop(const Node *node, const Node *original, const Strings *open)
{
    if (node->op == OP_BREAK)
        return !open->count;
    if (node->op == OP_VARIABLE)
        return *node->name == 'v' && names(original, node->name) && !strings_have(open, node->name);
    Strings inner = {.arena = open->arena};
    if (node->op == OP_LOOP) {
        strings_add_all(&inner, open->items);
        strings_add(&inner, node->children[0]->name);
    }
    for (size_t i = 0; i < node->count; i++)
        if (leaks_from_loop(node->children[i], original, node->op == OP_LOOP ? &inner : open))
            return true;
    return false;
}

static void collect_counters(Arena *arena, const Node *node, Node *counters)
{
    if (node->op == OP_LOOP)
        *APPEND(arena, counters->children, counters->count) = node->children[0];
    for (size_t i = 0; i < node->count; i++)
        collect_counters(arena, node->children[i], counters);
}

// C# wants a `return` on every path, whether or not the rows take it.
static bool is_well_formed(Arena *arena, const Node *root)
{
    for (size_t i = 0; i < root->count; i++) {
        const Node *body = function_body(root->children[i]);
        Node counters = {.op = OP_DO};
        collect_counters(arena, body, &counters);
        if (!body->count || body->children[body->count - 1]->op != OP_RETURN ||
            leaks_from_loop(body, &counters, &(Strings){.arena = arena}))
            return false;
    }
    return true;
}

static void offer(Simplifier *simplifier, const Node *root, Rows rows)
{
    if (is_full(simplifier))
        return;
    Arena arena = {0};
    Program program = {without_unused_functions(&arena, root), rows};
    bool is_usable = weight_of(&program) < simplifier->weight &&
                     is_well_formed(&arena, program.root) &&
                     language_can_spell(simplifier->language, program.root);
    if (is_usable)
        oracle_keep_defined_rows(&arena, simplifier->language, &program);
    const char *text = is_usable && program.rows.count ? program_text(&arena, &program) : NULL;
    if (text && !json_object_get(simplifier->taken, text)) {
        json_object_set_new(simplifier->taken, text, json_true());
        simplifier->text_size += strlen(text);
        *APPEND(simplifier->arena, simplifier->candidates.items, simplifier->candidates.count) =
            (Check){.text = copy(simplifier->arena, text)};
    }
    arena_free(&arena);
}

// The rows from `first` to before `end`, after the first `leading` ones.
static void offer_rows(Simplifier *simplifier, size_t leading, size_t first, size_t end)
{
    const Rows *all = &simplifier->program->rows;
    Rows rows = {.width = all->width};
    for (size_t i = 0; i < all->count; i++)
        if (i < leading || (i >= first && i < end))
            rows_add(simplifier->arena, &rows, rows_at(all, i));
    offer(simplifier, simplifier->program->root, rows);
}

// A tracing compiler may need the rows that it was warmed on.
static void offer_fewer_rows(Simplifier *simplifier, size_t wrong_row)
{
    size_t count = simplifier->program->rows.count, pieces = count < 8 ? count : 8;
    size_t most_leading = simplifier->language->is_tiered ? WARMING_ROWS : 0;
    for (size_t leading = 0; leading <= most_leading && wrong_row != SIZE_MAX; leading++)
        offer_rows(simplifier, leading, wrong_row, wrong_row + 1);
    if (wrong_row != SIZE_MAX && !most_leading)
        return;
    offer_rows(simplifier, 0, 0, 1);
    for (size_t i = 0; i < pieces; i++)
        offer_rows(simplifier, most_leading, count * i / pieces, count * (i + 1) / pieces);
}

static void note_sighting(void *context, const Node *node, const Bits *operands)
{
    Simplifier *simplifier = context;
    Sighting *sighting = simplifier->sightings;
    while (sighting && sighting < simplifier->sightings + simplifier->sighting_count &&
           sighting->node != node)
        sighting++;
    if (!sighting || sighting == simplifier->sightings + simplifier->sighting_count) {
        if (simplifier->sighting_count == MOST_CANDIDATES)
            return;
        sighting = APPEND(simplifier->arena, simplifier->sightings, simplifier->sighting_count);
        sighting->node = node;
    }
    Bits row[2];
    size_t width = 0;
    for (size_t i = 0; i < node->count; i++)
        if (node->children[i]->op != OP_LITERAL)
            row[width++] = operands[i];
    sighting->rows.width = width;
    for (size_t i = 0; i < sighting->rows.count; i++)
        if (memcmp(rows_at(&sighting->rows, i), row, width * sizeof *row) == 0)
            return;
    if (sighting->rows.count < MOST_ISOLATED_ROWS)
        rows_add(simplifier->arena, &sighting->rows, row);
}

static const Node *isolated(Arena *arena, const Node *node)
{
    Text parameters = {.arena = arena}, operation = parameters;
    size_t count = 0;
    text_format(&operation, "(%s.%s", op_name(node->op), type_name(node->type));
    for (size_t i = 0; i < node->count; i++) {
        const Node *child = node->children[i];
        const char *operand = child->op == OP_LITERAL
                                  ? node_text(arena, child)
                                  : format(arena, "%s:a%zu", type_name(child->type), count++);
        if (child->op != OP_LITERAL)
            text_format(&parameters, " %s", operand);
        text_format(&operation, " %s", operand);
    }
    if (op_class(node->op) == CLASS_CONDITION)
        return node_parse(arena, format(arena,
                                        "(program (function.i32:0 (parameters%s) (do (return "
                                        "(select.i32 %s) i32=1 i32=0)))))",
                                        parameters.bytes, operation.bytes));
    return node_parse(arena,
                      format(arena, "(program (function.%s:0 (parameters%s) (do (return %s)))))",
                             type_name(node->type), parameters.bytes, operation.bytes));
}

// Most faults are in one operation, so each is tried alone with the operands that it met.
static void offer_operations(Simplifier *simplifier, const json_t *suspects, bool suspected)
{
    for (EACH(const Sighting, sighting, simplifier->sightings, simplifier->sighting_count)) {
        const Node *root = isolated(simplifier->arena, sighting->node);
        if ((json_object_get(suspects, fault_key(simplifier->arena, root, suspects)) != NULL) ==
            suspected)
            offer(simplifier, root, sighting->rows);
    }
}

// A copy of the tree in which `old` is `new`. It shares what lies off the way to there.
static Node *replaced(Arena *arena, Node *node, const Node *old, Node *new)
{
    if (node == old)
        return new;
    for (size_t i = 0; i < node->count; i++) {
        Node *child = replaced(arena, node->children[i], old, new);
        if (child == node->children[i])
            continue;
        Node *twin = arena_alloc(arena, sizeof *twin);
        *twin = *node;
        twin->children = memcpy(arena_alloc(arena, node->count * sizeof(Node *)), node->children,
                                node->count * sizeof(Node *));
        twin->children[i] = child;
        return twin;
    }
    return node;
}

static void offer_replacement(Simplifier *simplifier, const Node *old, Node *new)
{
    Arena arena = {0};
    if (!is_full(simplifier))
        offer(simplifier, replaced(&arena, simplifier->program->root, old, new),
              simplifier->program->rows);
    arena_free(&arena);
}

// The block with the statements of `inner` (may be NULL) in place of those from `first` to `end`.
static void offer_splice(Simplifier *simplifier, const Node *block, size_t first, size_t end,
                         const Node *inner)
{
    Arena arena = {0};
    Node spliced = {.op = OP_DO, .type = TYPE_COUNT, .name = ""};
    for (size_t i = 0; i < block->count; i++) {
        for (size_t j = 0; i == first && inner && j < inner->count; j++)
            *APPEND(&arena, spliced.children, spliced.count) = inner->children[j];
        if (i < first || i >= end)
            *APPEND(&arena, spliced.children, spliced.count) = block->children[i];
    }
    offer_replacement(simplifier, block, &spliced);
    arena_free(&arena);
}

// Leaves out each of `pieces` parts of every block. A `return` at its end stays.
static void offer_shorter_blocks(Simplifier *simplifier, const Node *node, size_t pieces)
{
    size_t count = node->op == OP_DO ? node->count : 0;
    if (count && node->children[count - 1]->op == OP_RETURN)
        count--;
    for (size_t i = 0; i < pieces && count * 2 > pieces; i++)
        if (count * i / pieces < count * (i + 1) / pieces)
            offer_splice(simplifier, node, count * i / pieces, count * (i + 1) / pieces, NULL);
    for (size_t i = 0; i < node->count && op_class(node->op) >= CLASS_STATEMENT; i++)
        offer_shorter_blocks(simplifier, node->children[i], pieces);
}

static void offer_inner_blocks(Simplifier *simplifier, const Node *node)
{
    for (size_t i = 0; i < node->count && op_class(node->op) >= CLASS_STATEMENT; i++) {
        const Node *statement = node->children[i];
        for (size_t j = 0; node->op == OP_DO && j < statement->count; j++)
            if (statement->children[j]->op == OP_DO)
                offer_splice(simplifier, node, i, i + 1, statement->children[j]);
        offer_inner_blocks(simplifier, statement);
    }
}

static bool gives_a_value(const Node *node)
{
    return op_class(node->op) <= CLASS_EXPRESSION && op_class(node->op) != CLASS_CONDITION;
}

// Each expression as one of its operands, as a parameter, or as a constant.
static void offer_simpler_expressions(Simplifier *simplifier, const Node *function,
                                      const Node *node)
{
    const Node *parameters = function_parameters(function);
    bool is_replaceable = gives_a_value(node) && node->count;
    for (size_t i = 0; is_replaceable && i < node->count; i++)
        if (gives_a_value(node->children[i]) && node->children[i]->type == node->type)
            offer_replacement(simplifier, node, node->children[i]);
    for (size_t i = 0; is_replaceable && i < parameters->count; i++)
        if (parameters->children[i]->type == node->type) {
            offer_replacement(simplifier, node, parameters->children[i]);
            break;
        }
    if (is_replaceable)
        offer_replacement(simplifier, node,
                          &(Node){.op = OP_LITERAL,
                                  .type = node->type,
                                  .bits = bits_of_small(node->type, 1),
                                  .name = ""});
    for (size_t i = 0; i < node->count; i++)
        if (node->op != OP_CATCH || i != 1)
            offer_simpler_expressions(simplifier, function, node->children[i]);
}

// In place of the sum of everything, the function gives one variable as soon as it has been set.
static void offer_early_returns(Simplifier *simplifier)
{
    Arena *arena = simplifier->arena;
    const Node *entry = program_entry(simplifier->program), *body = function_body(entry);
    for (size_t i = 0; i + 1 < body->count && !is_full(simplifier); i++) {
        if (body->children[i]->op != OP_SET || node_contains(body->children[i], OP_RETURN))
            continue;
        Node *value = body->children[i]->children[1];
        Node shorter = {.op = OP_DO, .type = TYPE_COUNT, .name = ""};
        bool returns_earlier = false;
        for (size_t j = 0; j < i; j++) {
            *APPEND(arena, shorter.children, shorter.count) = body->children[j];
            returns_earlier |= node_contains(body->children[j], OP_RETURN);
        }
        if (returns_earlier)
            return;
        *APPEND(arena, shorter.children, shorter.count) = &(Node){
            .op = OP_RETURN, .type = TYPE_COUNT, .name = "", .children = &value, .count = 1};
        Node function = *entry;
        function.type = value->type;
        function.children = (Node *[]){entry->children[0], &shorter};
        offer_replacement(simplifier, entry, &function);
    }
}

Checks program_simplify(Arena *arena, const Language *language, const Program *program,
                        size_t wrong_row, const json_t *suspects, size_t limit)
{
    Simplifier simplifier = {arena,
                             language,
                             program,
                             weight_of(program),
                             .limit = limit < MOST_CANDIDATES ? limit : MOST_CANDIDATES,
                             .taken = json_object()};
    const Node *root = program->root;
    bool knows_the_row = wrong_row != SIZE_MAX;
    for (size_t i = 0; i < program->rows.count && i < MOST_ISOLATED_ROWS * 2; i++)
        if (!knows_the_row || (i < WARMING_ROWS && language->is_tiered))
            oracle_ask(language, program, i, &(Observer){note_sighting, &simplifier});
    if (knows_the_row)
        oracle_ask(language, program, wrong_row, &(Observer){note_sighting, &simplifier});
    offer_operations(&simplifier, suspects, true);
    offer_fewer_rows(&simplifier, wrong_row);
    if (node_size(root) < 4000)
        offer_operations(&simplifier, suspects, false);
    if (function_body(program_entry(program))->count < 100)
        offer_early_returns(&simplifier);
    for (size_t pieces = 1; pieces < 2 * node_size(root) && !is_full(&simplifier); pieces *= 2)
        offer_shorter_blocks(&simplifier, root, pieces);
    offer_inner_blocks(&simplifier, root);
    for (size_t i = 0; i < root->count; i++)
        offer_simpler_expressions(&simplifier, root->children[i], function_body(root->children[i]));
    json_decref(simplifier.taken);
    return simplifier.candidates;
}
