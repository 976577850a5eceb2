#include "codegen/simplify.h"

#include "codegen/blend.h"
#include "codegen/fault.h"
#include "codegen/isolate.h"
#include "codegen/oracle.h"

#include <string.h>

// Every candidate has to be compiled, so a large program gets fewer.
enum { MOST_CANDIDATES = 400, TEXT_BUDGET = 1 << 20, MOST_ISOLATED_ROWS = 48, WARMING_ROWS = 2 };

typedef struct {
    Arena *arena;
    const Language *language;
    const Program *program;
    size_t weight, text_size, limit;
    Checks candidates;
    json_t *taken;
} Simplifier;

// Each step lowers it, so shrinking ends. A sum is the plainest way to use a value.
static size_t tree_weight(const Node *node)
{
    size_t weight = node->op == OP_LITERAL ? 2 : 3;
    if (node->op == OP_ADD)
        weight = 0;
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

static Node *without_unused_functions(Arena *arena, const Node *root)
{
    Node *kept = arena_alloc(arena, sizeof *kept);
    *kept = (Node){.op = OP_PROGRAM, .type = NO_TYPE, .name = ""};
    for (size_t i = 0; i < root->count; i++)
        if (i + 1 == root->count || node_contains(root, OP_CALL, root->children[i]->name))
            *APPEND(arena, kept->children, kept->count) = root->children[i];
    return kept;
}

// What was inside a loop may not be usable outside it: a `break`, or the loop's own variable.
static bool leaks_from_loop(const Node *node, const Node *original, const Strings *open)
{
    if (node->op == OP_BREAK)
        return !open->count;
    if (node->op == OP_VARIABLE)
        return *node->name == 'v' && node_contains(original, OP_VARIABLE, node->name) &&
               !strings_have(open, node->name);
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

// Most faults are in one operation, so each is tried alone with the operands that it met.
static void offer_operations(Simplifier *simplifier, const Isolates *isolates,
                             const json_t *suspects, bool suspected)
{
    for (EACH(const Program, isolate, isolates->items, isolates->count)) {
        const char *key = fault_key(simplifier->arena, isolate->root, suspects);
        if ((json_object_get(suspects, key) != NULL) == suspected)
            offer(simplifier, isolate->root, isolate->rows);
    }
}

// A value may be wrong only once it is used, and by whatever operation. Those faults are one.
static void offer_sums(Simplifier *simplifier, const Isolates *isolates, const json_t *suspects)
{
    Arena *arena = simplifier->arena;
    for (EACH(const Program, isolate, isolates->items, isolates->count)) {
        const Node *entry = program_entry(isolate);
        const char *type = type_name(entry->type);
        const Node *root = node_parse(
            arena, format(arena, "(program (function.%s:0 %s (do (return (add.%s %s %s=1)))))",
                          type, node_text(arena, function_parameters(entry)), type,
                          node_text(arena, function_body(entry)->children[0]->children[0]), type));
        const char *key = fault_key(arena, root, suspects);
        if (strchr(key, ' ') && json_object_get(suspects, key))
            offer(simplifier, root, isolate->rows);
    }
}

// With the rows that may matter: the wrong one, and those that a tracing compiler was warmed on.
static Isolates isolates_of(const Simplifier *simplifier, size_t wrong_row)
{
    size_t rows[MOST_ISOLATED_ROWS + 1], count = 0;
    size_t leading = simplifier->language->is_tiered ? WARMING_ROWS : 0;
    if (wrong_row == SIZE_MAX)
        leading = MOST_ISOLATED_ROWS;
    for (; count < leading && count < simplifier->program->rows.count; count++)
        rows[count] = count;
    if (wrong_row != SIZE_MAX)
        rows[count++] = wrong_row;
    return isolate_operations(simplifier->arena, simplifier->language, simplifier->program, rows,
                              count);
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
    Node spliced = {.op = OP_DO, .type = NO_TYPE, .name = ""};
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

static void collect_locals(const Node *node, Strings *locals)
{
    if (node->op == OP_SET)
        strings_add_once(locals, node->children[0]->name);
    for (size_t i = 0; i < node->count && op_class(node->op) >= CLASS_STATEMENT; i++)
        collect_locals(node->children[i], locals);
}

// The block without the statements that name any of the variables, at any depth.
static Node *without_variables(Arena *arena, const Node *node, const char *const *variables,
                               size_t count)
{
    Node *kept = arena_alloc(arena, sizeof *kept);
    *kept = *node;
    kept->children = NULL;
    kept->count = 0;
    for (size_t i = 0; i < node->count; i++) {
        Node *child = node->children[i];
        bool is_dropped = false;
        for (size_t j = 0; j < count && child->op == OP_SET && !is_dropped; j++)
            is_dropped = node_contains(child, OP_VARIABLE, variables[j]);
        if (op_class(child->op) == CLASS_STATEMENT && child->op != OP_SET)
            child = without_variables(arena, child, variables, count);
        if (!is_dropped)
            *APPEND(arena, kept->children, kept->count) = child;
    }
    return kept;
}

// A fault of the register allocator needs some number of live values, and it matters little which.
static void offer_fewer_variables(Simplifier *simplifier, size_t pieces)
{
    const Node *body = function_body(program_entry(simplifier->program));
    Arena arena = {0};
    Strings locals = {.arena = &arena};
    collect_locals(body, &locals);
    for (size_t i = 0; i < pieces && locals.count * 2 > pieces && !is_full(simplifier); i++) {
        size_t first = locals.count * i / pieces, end = locals.count * (i + 1) / pieces;
        if (first < end)
            offer_replacement(simplifier, body,
                              without_variables(&arena, body, locals.items + first, end - first));
    }
    arena_free(&arena);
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

// Many assignments at once, each from a parameter in place of an expression that names no local.
static void offer_plain_assignments(Simplifier *simplifier)
{
    Arena *arena = simplifier->arena;
    const Node *entry = program_entry(simplifier->program);
    const Node *parameters = function_parameters(entry), *body = function_body(entry);
    Strings locals = {.arena = arena};
    collect_locals(body, &locals);
    Node *plain = entry->children[1];
    for (size_t i = 0; i < body->count && !is_full(simplifier); i++) {
        const Node *value = body->children[i]->op == OP_SET ? body->children[i]->children[1] : NULL;
        for (size_t j = 0; value && j < locals.count; j++)
            if (node_contains(value, OP_VARIABLE, locals.items[j]))
                value = NULL;
        for (size_t j = 0; value && value->count && j < parameters->count; j++)
            if (parameters->children[j]->type == value->type)
                plain = replaced(arena, plain, value, parameters->children[j]);
    }
    offer_replacement(simplifier, body, plain);
}

static const Node *first_use(const Node *node, const char *variable)
{
    const Node *use = node->op == OP_VARIABLE && equal(node->name, variable) ? node : NULL;
    bool assigns = node->op == OP_SET || node->op == OP_CATCH || node->op == OP_LOOP;
    for (size_t i = assigns; i < node->count && !use; i++)
        use = first_use(node->children[i], variable);
    return use;
}

// An assignment goes, and its value stands where the variable is next used.
static void offer_inlined_variables(Simplifier *simplifier)
{
    Arena *arena = simplifier->arena;
    const Node *body = function_body(program_entry(simplifier->program));
    for (size_t i = 0; i < body->count && !is_full(simplifier); i++) {
        const Node *set = body->children[i], *use = NULL;
        if (set->op != OP_SET || set->children[1]->op == OP_LITERAL)
            continue;
        Node *rest = arena_alloc(arena, sizeof *rest);
        *rest = (Node){.op = OP_DO, .type = NO_TYPE, .name = ""};
        for (size_t j = 0; j < body->count; j++) {
            if (j > i && !use)
                use = first_use(body->children[j], set->children[0]->name);
            if (j != i)
                *APPEND(arena, rest->children, rest->count) = body->children[j];
        }
        if (use)
            offer_replacement(simplifier, body, replaced(arena, rest, use, set->children[1]));
    }
}

// In place of the sum of everything, the function gives one variable as soon as it has been set.
static void offer_early_returns(Simplifier *simplifier)
{
    Arena *arena = simplifier->arena;
    const Node *entry = program_entry(simplifier->program), *body = function_body(entry);
    for (size_t i = 0; i + 1 < body->count && !is_full(simplifier); i++) {
        if (body->children[i]->op != OP_SET || node_contains(body->children[i], OP_RETURN, NULL))
            continue;
        Node *value = body->children[i]->children[1];
        Node shorter = {.op = OP_DO, .type = NO_TYPE, .name = ""};
        bool returns_earlier = false;
        for (size_t j = 0; j < i; j++) {
            *APPEND(arena, shorter.children, shorter.count) = body->children[j];
            returns_earlier |= node_contains(body->children[j], OP_RETURN, NULL);
        }
        if (returns_earlier)
            return;
        *APPEND(arena, shorter.children, shorter.count) =
            &(Node){.op = OP_RETURN, .type = NO_TYPE, .name = "", .children = &value, .count = 1};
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
    if (wrong_row >= program->rows.count)
        wrong_row = SIZE_MAX;
    Isolates isolates = isolates_of(&simplifier, wrong_row);
    offer_operations(&simplifier, &isolates, suspects, true);
    offer_sums(&simplifier, &isolates, suspects);
    offer_fewer_rows(&simplifier, wrong_row);
    // A crash with many live values is seldom one operation's.
    if (node_size(root) < (wrong_row == SIZE_MAX ? 60 : 4000))
        offer_operations(&simplifier, &isolates, suspects, false);
    if (function_body(program_entry(program))->count < 100)
        offer_early_returns(&simplifier);
    for (size_t pieces = 1; pieces < 2 * node_size(root) && !is_full(&simplifier); pieces *= 2) {
        offer_fewer_variables(&simplifier, pieces);
        offer_shorter_blocks(&simplifier, root, pieces);
    }
    offer_inner_blocks(&simplifier, root);
    offer_plain_assignments(&simplifier);
    offer_inlined_variables(&simplifier);
    for (size_t i = 0; i < root->count; i++)
        offer_simpler_expressions(&simplifier, root->children[i], function_body(root->children[i]));
    json_decref(simplifier.taken);
    return simplifier.candidates;
}

// The blends of the first two steps, of the first four, and so on.
Checks program_blend_steps(Arena *arena, const Language *language, const Program *program,
                           Checks steps)
{
    Program first = program_parse(arena, steps.items->text);
    Simplifier simplifier = {arena,
                             language,
                             &first,
                             weight_of(&first),
                             .limit = MOST_CANDIDATES,
                             .taken = json_object()};
    Node *all = first.root;
    Checks boldest_first = {0};
    for (size_t i = 1; i < steps.count; i++) {
        Node *next = program_parse(arena, steps.items[i].text).root;
        // A step that has replaced the whole function has its own parameters and rows.
        if (!equal(node_text(arena, function_parameters(next->children[next->count - 1])),
                   node_text(arena, function_parameters(program_entry(program)))))
            next = program->root;
        all = blend(arena, program->root, all, next);
        if (i + 1 == steps.count || !(i & (i + 1)))
            offer(&simplifier, all, first.rows);
    }
    for (size_t i = simplifier.candidates.count; i--;)
        *APPEND(arena, boldest_first.items, boldest_first.count) = simplifier.candidates.items[i];
    json_decref(simplifier.taken);
    return boldest_first;
}
