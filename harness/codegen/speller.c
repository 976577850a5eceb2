#include "codegen/speller.h"

#include "sweep/template.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_PROGRAM = 150, MANY_LIVE = 4 };

typedef struct {
    Arena *arena;
    const Language *language;
    const Node *root; // of the program that is being spelt
    size_t number;    // and its place in the file
    bool compact, is_standalone;
    Strings declarations, columns, functions, signatures, entries, natives;
    json_t *column_names; // by their type and values
} Speller;

// What a template is filled from: pairs of a name and its text, then a node's children, then the
// keys of its type.
typedef struct {
    Speller *speller;
    const char *const *pairs;
    const Node *node;
    Type type;
} Filling;

static const char *spell(Speller *speller, const Node *node);
static const char *look_up(const void *context, const char *name);

static const char *fill(Speller *speller, const char *template, Type type, const char *const *pairs)
{
    Filling filling = {speller, pairs, .type = type};
    return template_fill(speller->arena, text_or(template, ""), look_up, &filling);
}

static const char *fill_key(Speller *speller, const char *key, Type type, const char *const *pairs)
{
    return fill(speller, language_template(speller->language, "spelling", key), type, pairs);
}

static const char *type_key(const Filling *filling, Type type, const char *key)
{
    const char *template =
        type == TYPE_COUNT ? NULL
                           : language_template(filling->speller->language, type_name(type), key);
    if (!template)
        return NULL;
    return fill(filling->speller, template, type, filling->pairs);
}

static const char *look_up(const void *context, const char *name)
{
    const Filling *filling = context;
    const Node *node = filling->node;
    for (const char *const *pair = filling->pairs; pair && *pair; pair += 2)
        if (equal(pair[0], name))
            return pair[1];
    size_t child = isdigit((unsigned char)*name) ? strtoul(name, NULL, 10) : 0;
    if (node && child && child <= node->count)
        return spell(filling->speller, node->children[child - 1]);
    if (node && node->count && starts_with(name, "from."))
        return type_key(filling, node->children[0]->type, name + strlen("from."));
    if (filling->type == TYPE_COUNT)
        return NULL;
    if (equal(name, "type"))
        return type_name(filling->type);
    if (equal(name, "width"))
        return format(filling->speller->arena, "%d", type_width(filling->type));
    return starts_with(name, "type.") ? type_key(filling, filling->type, name + strlen("type."))
                                      : NULL;
}

static const char *special_real_key(Type type, Bits bits)
{
    double real = bits_to_real(type, bits);
    if (isnan(real))
        return "nan";
    if (isinf(real))
        return real > 0 ? "infinity" : "negative-infinity";
    return real == 0 && signbit(real) ? "negative-zero" : NULL;
}

static const char *spell_literal(Speller *speller, Type type, Bits bits)
{
    const char *decimal = bits_text(speller->arena, type, bits), *key = NULL;
    if (type_is_real(type))
        key = special_real_key(type, bits);
    else if (type_is_signed(type) && bits == bits_wrap(type, UINT64_C(1) << (type_width(type) - 1)))
        key = "least";
    if (type_is_real(type) && !strpbrk(decimal, ".en"))
        decimal = format(speller->arena, "%s.0", decimal);
    const char *template = key ? language_template(speller->language, type_name(type), key) : NULL;
    if (!template)
        template = language_template(speller->language, type_name(type), "literal");
    return fill(speller, template, type, WORDS("decimal", decimal));
}

// A front end may drop an operation on zero, which the code generator then never sees.
static const char *spell_operand(Speller *speller, const Node *node)
{
    const char *literal = spell_literal(speller, node->type, node->bits);
    const char *zero = language_template(speller->language, type_name(node->type), "zero");
    bool is_zero =
        type_is_real(node->type) ? bits_to_real(node->type, node->bits) == 0 : !node->bits;
    return zero && is_zero ? fill(speller, zero, node->type, WORDS("literal", literal)) : literal;
}

static const char *spell_children(Speller *speller, const Node *node, size_t first, size_t end,
                                  const char *between)
{
    Strings pieces = {.arena = speller->arena};
    for (size_t i = first; i < end; i++)
        strings_add(&pieces, spell(speller, node->children[i]));
    return strings_join(speller->arena, &pieces, between);
}

static const char *function_name(const Speller *speller, const Node *function)
{
    if (function == speller->root->children[speller->root->count - 1])
        return format(speller->arena, "F%zu", speller->number);
    return format(speller->arena, "F%zu_%s", speller->number, function->name);
}

static const char *spell_variable(Speller *speller, const Node *node)
{
    const char *template = language_template(speller->language, "spelling", "variable");
    return template ? fill(speller, template, node->type, WORDS("variable", node->name))
                    : node->name;
}

static const char *spell_access(Speller *speller, const Node *node)
{
    const Place *place = language_place(speller->language, node->name);
    const char *const *pairs = WORDS("slots", format(speller->arena, "%zu", place->slots));
    if (*place->declare)
        strings_add_once(&speller->declarations, fill(speller, place->declare, node->type, pairs));
    Filling filling = {speller, pairs, node, node->type};
    return template_fill(speller->arena, node->op == OP_PUT ? place->put : place->get, look_up,
                         &filling);
}

static const char *shape_name(const Speller *speller, const Node *node)
{
    return format(speller->arena, "F%zu_%s", speller->number, node->name);
}

// The names that a template of this node may use, besides its children and its type's keys.
static Strings pairs_for(Speller *speller, const Node *node)
{
    Arena *arena = speller->arena;
    Strings pairs = {.arena = arena};
    const Node *call = node->op == OP_CATCH ? node->children[1] : node;
    if (call->op == OP_CALL) {
        const Node *function = program_function(speller->root, call->name);
        const char *name = function_name(speller, function);
        const char *native = language_template(speller->language, "spelling", "native-name");
        if (function->op == OP_NATIVE && native)
            name = fill(speller, native, TYPE_COUNT, WORDS("function", name));
        strings_add_all(&pairs, WORDS("function", name, "arguments",
                                      spell_children(speller, call, 0, call->count, ", ")));
    }
    if (node->op == OP_SWITCH)
        strings_add_all(&pairs,
                        WORDS("cases", spell_children(speller, node, 1, node->count - 1, "\n"),
                              "default", spell(speller, node->children[node->count - 1])));
    bool has_offset = node->op == OP_LOAD || node->op == OP_STORE ||
                      (node->op >= OP_EXCHANGE && node->op <= OP_COMPARE_EXCHANGE);
    if (has_offset) {
        long long elements = (int64_t)node->children[1]->bits / (type_width(node->type) / 8);
        strings_add_all(&pairs, WORDS("elements", format(arena, "%lld", elements)));
    }
    return pairs;
}

static const char *spell(Speller *speller, const Node *node)
{
    switch (node->op) {
    case OP_LITERAL:
        return spell_operand(speller, node);
    case OP_VARIABLE:
        return spell_variable(speller, node);
    case OP_DO:
        return spell_children(speller, node, 0, node->count, "\n");
    case OP_GET:
    case OP_PUT:
        return spell_access(speller, node);
    case OP_SHAPE:
        return fill_key(speller, "call", node->type,
                        WORDS("function", shape_name(speller, node), "arguments",
                              spell_children(speller, node, 0, node->count, ", ")));
    default: {
        Filling filling = {speller, pairs_for(speller, node).items, node, node->type};
        return template_fill(speller->arena, language_spelling(speller->language, node), look_up,
                             &filling);
    }
    }
}

// Fills the template of `key` for each parameter, in which `columns` (may be NULL) give ${column}.
static const char *each_parameter(Speller *speller, const Node *function, const char *key,
                                  const Strings *columns)
{
    const Node *parameters = function_parameters(function);
    Strings pieces = {.arena = speller->arena};
    for (size_t i = 0; i < parameters->count; i++)
        strings_add(&pieces,
                    fill_key(speller, key, parameters->children[i]->type,
                             WORDS("variable", parameters->children[i]->name, "index",
                                   format(speller->arena, "%zu", i), "column",
                                   columns && i < columns->count ? columns->items[i] : "")));
    return strings_join(speller->arena, &pieces, ", ");
}

// A loop's variable is declared by its loop.
static void declare_locals(Speller *speller, const Node *node, json_t *declared, Strings *lines)
{
    if (node->op == OP_LOOP)
        json_object_set_new(declared, node->children[0]->name, json_true());
    if (node->op == OP_VARIABLE && *node->name == 'v' && !json_object_get(declared, node->name)) {
        json_object_set_new(declared, node->name, json_true());
        strings_add(lines, fill_key(speller, "local", node->type,
                                    WORDS("variable", node->name, "zero",
                                          spell_literal(speller, node->type, 0))));
    }
    for (size_t i = 0; i < node->count; i++)
        declare_locals(speller, node->children[i], declared, lines);
}

static const char *on_one_line(Arena *arena, const char *text)
{
    Strings lines = split(arena, text, "\n");
    for (EACH(const char *, line, lines.items, lines.count))
        *line = skip_space(*line);
    return strings_join(arena, &lines, " ");
}

static const char *without_parentheses(Arena *arena, const char *text)
{
    int depth = 0;
    for (const char *at = text; *text == '(' && *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (!depth)
            return at[1] ? text : copy_bytes(arena, text + 1, strlen(text) - 2);
    }
    return text;
}

// A return that may stand anywhere is clumsy in some languages.
static const char *spell_statements(Speller *speller, const Node *body)
{
    const Node *last = body->count ? body->children[body->count - 1] : body;
    if (!speller->is_standalone || last->op != OP_RETURN ||
        !language_template(speller->language, "spelling", "last-return"))
        return spell(speller, body);
    const char *before = spell_children(speller, body, 0, body->count - 1, "\n");
    const char *value = without_parentheses(speller->arena, spell(speller, last->children[0]));
    return format(speller->arena, "%s%s%s", before, *before ? "\n" : "",
                  fill_key(speller, "last-return", last->type, WORDS("1", value)));
}

static const char *spell_body(Speller *speller, const Node *function)
{
    Strings lines = {.arena = speller->arena};
    json_t *declared = json_object();
    declare_locals(speller, function_body(function), declared, &lines);
    json_decref(declared);
    strings_add(&lines, spell_statements(speller, function_body(function)));
    return strings_join(speller->arena, &lines, "\n");
}

static const char *spell_function(Speller *speller, const Node *function, const char *key)
{
    const char *body = equal(key, "import") ? "" : spell_body(speller, function);
    const char *text = fill_key(
        speller, key, function->type,
        WORDS("function", function_name(speller, function), "parameters",
              each_parameter(speller, function,
                             equal(key, "import") ? "import-parameter" : "parameter", NULL),
              "body", body));
    return speller->compact ? on_one_line(speller->arena, text) : text;
}

static void add_native(Speller *speller, const Node *function)
{
    Speller in_c = *speller;
    in_c.language = speller->language->native;
    strings_add(&speller->natives, spell_function(&in_c, function, "native"));
    strings_add(&speller->functions, spell_function(speller, function, "import"));
}

// Programs that are given the same operands share a column.
static const char *column_name(Speller *speller, const Rows *rows, size_t index, Type type)
{
    Arena *arena = speller->arena;
    Text key = {.arena = arena};
    text_add(&key, type_name(type));
    for (size_t i = 0; i < rows->count; i++)
        text_add_bytes(&key, &rows_at(rows, i)[index], sizeof(Bits));
    const json_t *known = json_object_getn(speller->column_names, key.bytes, key.size);
    if (known)
        return json_string_value(known);
    const char *name = format(arena, "T%zu", speller->columns.count);
    Strings values = {.arena = arena};
    for (size_t i = 0; i < rows->count; i++)
        strings_add(&values, spell_literal(speller, type, rows_at(rows, i)[index]));
    strings_add(&speller->columns,
                fill_key(speller, "column", type,
                         WORDS("column", name, "rows", format(arena, "%zu", rows->count), "values",
                               strings_join(arena, &values, ", "))));
    json_object_setn_new_nocheck(speller->column_names, key.bytes, key.size, json_string(name));
    return name;
}

static bool has_condition(const Node *node)
{
    for (size_t i = 0; i < node->count; i++)
        if (has_condition(node->children[i]))
            return true;
    return op_class(node->op) == CLASS_CONDITION;
}

// How often one call may leave the code that was compiled for its own operands; -1 if that is not known.
static int exits_of(const Language *language, const Node *node)
{
    int exits = 0;
    if (node->op == OP_SHAPE)
        exits = shapes_find(&language->shapes, node->name)->exits;
    if (node->op == OP_LOOP || node->op == OP_CATCH || node->op == OP_THROW ||
        (node->op == OP_GET && language_place(language, node->name)->has_loop))
        return -1;
    for (size_t i = 0; i < node->count && exits >= 0; i++) {
        int more = exits_of(language, node->children[i]);
        exits = more < 0 ? more : exits + more;
    }
    return exits;
}

static void add_entry(Speller *speller, const Program *program)
{
    Arena *arena = speller->arena;
    const Node *entry = program_entry(program), *parameters = function_parameters(entry);
    Strings columns = {.arena = arena};
    Text signature = {.arena = arena};
    text_add(&signature, type_name(entry->type));
    for (size_t i = 0; i < parameters->count; i++) {
        strings_add(&columns,
                    column_name(speller, &program->rows, i, parameters->children[i]->type));
        text_format(&signature, "_%s", type_name(parameters->children[i]->type));
    }
    bool is_long = program->rows.count == 1 && node_contains(entry, OP_LOOP, NULL) &&
                   node_contains(entry, OP_CHURN, NULL);
    bool has_shape = node_contains(program->root, OP_SHAPE, NULL);
    int exits = has_shape || node_contains(entry, OP_GET, NULL)
                    ? exits_of(speller->language, program->root)
                    : -1;
    // A large program costs too much to compile for a second path too.
    bool branches = has_condition(program->root) && program->rows.count > 1 &&
                    node_size(program->root) < LARGE_PROGRAM;
    const char *const *pairs = WORDS(
        "number", format(arena, "%zu", speller->number), "function", function_name(speller, entry),
        "signature", signature.bytes, "rows", format(arena, "%zu", program->rows.count), "long",
        is_long ? "1" : "0", "branches", branches ? "1" : "0", "shapes", has_shape ? "1" : "0",
        "exits", format(arena, "%d", exits), "columns", strings_join(arena, &columns, ", "),
        "parameters", each_parameter(speller, entry, "parameter", NULL), "arguments",
        each_parameter(speller, entry, "argument", &columns));
    const char *shared = fill_key(speller, "signature", entry->type, pairs);
    if (*shared)
        strings_add_once(&speller->signatures,
                         speller->compact ? on_one_line(arena, shared) : shared);
    strings_add(&speller->entries, fill_key(speller, "entry", entry->type, pairs));
}

// A part may use those that stand before it in the language's file.
static const char *parts_used_by(Arena *arena, const Language *language, const char *text)
{
    const char *parts = "";
    for (size_t i = language->snippet_count; i--;) {
        const Snippet *part = &language->snippets[i];
        if (text_uses_word(text, part->name) || text_uses_word(parts, part->name))
            parts = format(arena, "%s%s%s", part->text, *parts ? "\n" : "", parts);
    }
    return parts;
}

static const char *joined(const Strings *lines)
{
    return strings_join(lines->arena, lines, "\n");
}

static Speller make_speller(Arena *arena, const Language *language)
{
    Strings none = {.arena = arena};
    return (Speller){.arena = arena,
                     .language = language,
                     .declarations = none,
                     .columns = none,
                     .functions = none,
                     .signatures = none,
                     .entries = none,
                     .natives = none};
}

static const char *native_source(const Speller *speller)
{
    if (!speller->natives.count)
        return NULL;
    const char *natives = joined(&speller->natives);
    const char *parts = parts_used_by(speller->arena, speller->language->native, natives);
    return format(speller->arena, "#include <stdint.h>\n%s%s%s", parts, *parts ? "\n" : "",
                  natives);
}

// Each program has its own copy of a shape, so that what one does to it cannot reach the next.
static void add_shapes(Speller *speller, const Node *node, Strings *added)
{
    for (size_t i = 0; i < node->count; i++)
        add_shapes(speller, node->children[i], added);
    if (node->op != OP_SHAPE || strings_have(added, node->name))
        return;
    strings_add(added, node->name);
    const char *text = fill(speller, shapes_find(&speller->language->shapes, node->name)->text,
                            TYPE_COUNT, WORDS("function", shape_name(speller, node)));
    if (language_template(speller->language, "spelling", "shape"))
        text =
            fill_key(speller, "shape", TYPE_COUNT,
                     WORDS("body", text, "number", format(speller->arena, "%zu", speller->number)));
    strings_add(&speller->functions, speller->compact ? on_one_line(speller->arena, text) : text);
}

static void add_functions(Speller *speller, const Program *program)
{
    speller->root = program->root;
    add_shapes(speller, program->root, &(Strings){.arena = speller->arena});
    for (size_t i = 0; i < speller->root->count; i++) {
        const Node *function = speller->root->children[i];
        if (function->op == OP_NATIVE)
            add_native(speller, function);
        else
            strings_add(&speller->functions, spell_function(speller, function, "function"));
    }
}

static Source assemble(Speller *speller, size_t count)
{
    Arena *arena = speller->arena;
    const Language *language = speller->language;
    const char *declarations = joined(&speller->declarations),
               *functions = joined(&speller->functions);
    const char *signatures = joined(&speller->signatures), *entries = joined(&speller->entries);
    const char *columns = strings_join(arena, &speller->columns, speller->compact ? " " : "\n");
    const char *parts = parts_used_by(
        arena, language,
        format(arena, "%s %s %s %s %s", declarations, columns, functions, signatures, entries));
    if (speller->compact) {
        parts = on_one_line(arena, parts);
        declarations = on_one_line(arena, declarations);
    }
    Source source = {.text = fill(speller, language->files.frame, TYPE_COUNT,
                                  WORDS("parts", parts, "declarations", declarations, "columns",
                                        columns, "functions", functions, "signatures", signatures,
                                        "entries", entries, "count", format(arena, "%zu", count)))};
    source.native = native_source(speller);
    return source;
}

Source spell_programs(Arena *arena, const Language *language, const Program *programs, size_t count,
                      bool compact)
{
    Speller speller = make_speller(arena, language);
    speller.compact = compact;
    speller.column_names = json_object();
    for (speller.number = 0; speller.number < count; speller.number++) {
        add_functions(&speller, &programs[speller.number]);
        add_entry(&speller, &programs[speller.number]);
    }
    Source source = assemble(&speller, count);
    json_decref(speller.column_names);
    return source;
}

// The names by which a standalone frame gets at the operands: as one row's variables, or as columns.
static Strings operand_pairs(Speller *speller, const Program *program, size_t row)
{
    Arena *arena = speller->arena;
    const Node *entry = program_entry(program), *parameters = function_parameters(entry);
    Strings operands = {.arena = arena}, names = operands, columns = operands;
    speller->column_names = json_object();
    for (size_t i = 0; i < parameters->count; i++) {
        const Node *parameter = parameters->children[i];
        const char *value =
            spell_literal(speller, parameter->type, rows_at(&program->rows, row)[i]);
        strings_add(&names, parameter->name);
        strings_add(&operands, fill_key(speller, "operand", parameter->type,
                                        WORDS("variable", parameter->name, "value", value)));
        strings_add(&columns, column_name(speller, &program->rows, i, parameter->type));
    }
    const char *arguments = each_parameter(speller, entry, "argument", &columns);
    json_decref(speller->column_names);
    return strings_of(
        arena, WORDS("operands", joined(&operands), "variables", strings_join(arena, &names, ", "),
                     "columns", joined(&speller->columns), "arguments", arguments, "row",
                     format(arena, "%zu", row), "rows", format(arena, "%zu", program->rows.count)));
}

Source spell_standalone(Arena *arena, const Language *language, const char *frame,
                        const Program *program, Question question)
{
    Speller speller = make_speller(arena, language);
    const Node *entry = program_entry(program);
    speller.is_standalone = true;
    add_functions(&speller, program);
    Strings pairs = operand_pairs(&speller, program, question.row);
    strings_add_all(&pairs,
                    WORDS("function", function_name(&speller, entry), "expected",
                          spell_literal(&speller, entry->type, question.expected), "declarations",
                          joined(&speller.declarations), "functions", joined(&speller.functions)));
    const char *expect = fill_key(&speller, question.key, entry->type, pairs.items);
    strings_add_all(&pairs, WORDS("expect", expect, "parts", ""));
    const char *bare = fill(&speller, frame, entry->type, pairs.items);
    pairs.items[pairs.count - 1] = parts_used_by(arena, language, bare);
    return (Source){template_tidy(arena, fill(&speller, frame, entry->type, pairs.items)),
                    native_source(&speller)};
}

const char *spell_type(Arena *arena, const Language *language, Type type)
{
    Speller speller = make_speller(arena, language);
    const char *name = language_template(language, type_name(type), "name");
    return name ? fill(&speller, name, type, NULL) : type_name(type);
}

// Those that only fill the registers come first, have the numbers from 10 on, and say nothing.
static size_t count_live_values(const Node *body)
{
    size_t count = 0;
    while (body->op == OP_DO && count < body->count && body->children[count]->op == OP_SET &&
           strlen(body->children[count]->children[0]->name) > strlen("v9"))
        count++;
    return count;
}

const char *spell_briefly(Arena *arena, const Language *language, const Program *program)
{
    Speller speller = make_speller(arena, language);
    const Node *body = function_body(program_entry(program));
    speller.root = program->root;
    if (body->count == 1 && body->children[0]->op == OP_RETURN)
        body = body->children[0]->children[0];
    size_t live = count_live_values(body);
    if (live >= MANY_LIVE)
        return format(arena, "after %zu live values: %s", live,
                      on_one_line(arena, spell_children(&speller, body, live, body->count, "\n")));
    return without_parentheses(arena, on_one_line(arena, spell(&speller, body)));
}
