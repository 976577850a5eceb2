#include "codegen/source.h"

#include "codegen/speller.h"
#include "sweep/template.h"

enum { LARGE_PROGRAM = 150 };

static void add_native(Speller *speller, const Node *function)
{
    if (!speller->language->native) {
        strings_add(&speller->functions, spell_function(speller, function, "native"));
        return;
    }
    Speller in_c = *speller;
    in_c.language = speller->language->native;
    strings_add(&speller->natives, spell_function(&in_c, function, "native"));
    strings_add(&speller->functions, spell_function(speller, function, "import"));
}

// Eight for each row, the least first.
static const char *spell_bytes(Speller *speller, const Rows *rows, size_t index)
{
    Text text = {.arena = speller->arena};
    const char *spelt[UINT8_MAX + 1] = {0};
    for (size_t i = 0;
         i < rows->count * sizeof(Bits) && language_template(speller->language, "spelling", "byte");
         i++) {
        unsigned byte = rows_at(rows, i / sizeof(Bits))[index] >> i % sizeof(Bits) * 8 & UINT8_MAX;
        if (!spelt[byte])
            spelt[byte] = speller_fill_key(speller, "byte", NO_TYPE,
                                           WORDS("hex", format(speller->arena, "%02x", byte),
                                                 "decimal", format(speller->arena, "%u", byte)));
        text_add(&text, spelt[byte]);
    }
    return text_string(&text);
}

// Programs that are given the same operands share a column. Returns its number.
static size_t add_column(Speller *speller, const Rows *rows, size_t index, Type type)
{
    Arena *arena = speller->arena;
    Text key = {.arena = arena};
    text_add(&key, type_name(type));
    for (size_t i = 0; i < rows->count; i++)
        text_add_bytes(&key, &rows_at(rows, i)[index], sizeof(Bits));
    const json_t *known = json_object_getn(speller->column_numbers, key.bytes, key.size);
    if (known)
        return (size_t)json_integer_value(known);
    size_t number = speller->column_count;
    const char *name = format(arena, "T%zu", number);
    Strings values = {.arena = arena};
    for (size_t i = 0; i < rows->count; i++)
        strings_add(&values, spell_literal(speller, type, rows_at(rows, i)[index]));
    strings_add(&speller->columns,
                speller_fill_key(speller, "column", type,
                                 WORDS("column", name, "rows", format(arena, "%zu", rows->count),
                                       "values", speller_list(speller, &values), "bytes",
                                       spell_bytes(speller, rows, index), "offset",
                                       format(arena, "%zu", speller->column_bytes))));
    json_object_setn_new_nocheck(speller->column_numbers, key.bytes, key.size,
                                 json_integer((json_int_t)number));
    *APPEND(arena, speller->column_offsets, speller->column_count) = speller->column_bytes;
    speller->column_bytes += rows->count * sizeof(Bits);
    return number;
}

static Columns add_columns(Speller *speller, const Program *program)
{
    Arena *arena = speller->arena;
    const Node *parameters = function_parameters(program_entry(program));
    Columns columns = {{.arena = arena}, {.arena = arena}};
    for (size_t i = 0; i < parameters->count; i++) {
        size_t number = add_column(speller, &program->rows, i, parameters->children[i]->type);
        strings_add(&columns.names, format(arena, "T%zu", number));
        strings_add(&columns.offsets, format(arena, "%zu", speller->column_offsets[number]));
    }
    return columns;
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
    Columns columns = add_columns(speller, program);
    Text signature = {.arena = arena};
    text_add(&signature, type_name(entry->type));
    for (size_t i = 0; i < parameters->count; i++)
        text_format(&signature, "_%s", type_name(parameters->children[i]->type));
    bool is_long = program->rows.count == 1 && node_contains(entry, OP_LOOP, NULL) &&
                   node_contains(entry, OP_CHURN, NULL);
    bool has_shape = node_contains(program->root, OP_SHAPE, NULL);
    int exits = has_shape || node_contains(entry, OP_GET, NULL)
                    ? exits_of(speller->language, program->root)
                    : -1;
    // A large program costs too much to compile for a second path too.
    bool branches = has_condition(program->root) && program->rows.count > 1 &&
                    node_size(program->root) < LARGE_PROGRAM;
    const char *const *pairs =
        WORDS("number", format(arena, "%zu", speller->number), "function",
              speller_function_name(speller, entry), "signature", signature.bytes, "rows",
              format(arena, "%zu", program->rows.count), "long", is_long ? "1" : "0", "branches",
              branches ? "1" : "0", "shapes", has_shape ? "1" : "0", "exits",
              format(arena, "%d", exits), "columns", speller_list(speller, &columns.names),
              "offsets", speller_list(speller, &columns.offsets), "parameters",
              spell_parameters(speller, entry, "parameter", NULL), "arguments",
              spell_parameters(speller, entry, "argument", &columns));
    const char *shared = speller_fill_key(speller, "signature", entry->type, pairs);
    if (*shared)
        strings_add_once(&speller->signatures, speller_compact(speller, shared));
    strings_add(&speller->entries, speller_fill_key(speller, "entry", entry->type, pairs));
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
    const char *text =
        speller_fill(speller, shapes_find(&speller->language->shapes, node->name)->text, NO_TYPE,
                     WORDS("function", speller_shape_name(speller, node)));
    if (language_template(speller->language, "spelling", "shape"))
        text = speller_fill_key(speller, "shape", NO_TYPE,
                                WORDS("body", text, "function", speller_shape_name(speller, node),
                                      "number", format(speller->arena, "%zu", speller->number)));
    strings_add(&speller->functions, speller_compact(speller, text));
}

static void add_functions(Speller *speller, const Program *program)
{
    speller->root = program->root;
    speller->labels = 0;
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
    const char *columns = strings_join(arena, &speller->columns, "\n");
    const char *parts = parts_used_by(
        arena, language,
        format(arena, "%s %s %s %s %s", declarations, columns, functions, signatures, entries));
    parts = speller_compact(speller, parts);
    declarations = speller_compact(speller, declarations);
    columns = speller_compact(speller, columns);
    Source source = {
        .text = speller_fill(speller, language->files.frame, NO_TYPE,
                             WORDS("prelude", speller_fill_key(speller, "prelude", NO_TYPE, NULL),
                                   "parts", parts, "declarations", declarations, "columns", columns,
                                   "functions", functions, "signatures", signatures, "entries",
                                   entries, "count", format(arena, "%zu", count)))};
    source.native = native_source(speller);
    return source;
}

Source spell_programs(Arena *arena, const Language *language, const Program *programs, size_t count,
                      bool compact)
{
    Speller speller = speller_make(arena, language);
    speller.compact = compact;
    speller.column_numbers = json_object();
    for (speller.number = 0; speller.number < count; speller.number++) {
        add_functions(&speller, &programs[speller.number]);
        add_entry(&speller, &programs[speller.number]);
    }
    Source source = assemble(&speller, count);
    json_decref(speller.column_numbers);
    return source;
}

// The names by which a standalone frame gets at the operands: as one row's variables, or as columns.
static Strings operand_pairs(Speller *speller, const Program *program, size_t row)
{
    Arena *arena = speller->arena;
    const Node *entry = program_entry(program), *parameters = function_parameters(entry);
    Strings operands = {.arena = arena}, names = operands;
    speller->column_numbers = json_object();
    Columns columns = add_columns(speller, program);
    for (size_t i = 0; i < parameters->count; i++) {
        const Node *parameter = parameters->children[i];
        const char *value =
            spell_literal(speller, parameter->type, rows_at(&program->rows, row)[i]);
        strings_add(&names, parameter->name);
        strings_add(&operands,
                    speller_fill_key(speller, "operand", parameter->type,
                                     WORDS("variable", parameter->name, "value", value)));
    }
    const char *arguments = spell_parameters(speller, entry, "argument", &columns);
    json_decref(speller->column_numbers);
    return strings_of(
        arena, WORDS("operands", joined(&operands), "variables", speller_list(speller, &names),
                     "columns", joined(&speller->columns), "arguments", arguments, "row",
                     format(arena, "%zu", row), "rows", format(arena, "%zu", program->rows.count)));
}

Source spell_standalone(Arena *arena, const Language *language, const char *frame,
                        const Program *program, Question question)
{
    Speller speller = speller_make(arena, language);
    const Node *entry = program_entry(program);
    speller.is_standalone = true;
    add_functions(&speller, program);
    Strings pairs = operand_pairs(&speller, program, question.row);
    strings_add_all(&pairs,
                    WORDS("function", speller_function_name(&speller, entry), "expected",
                          spell_literal(&speller, entry->type, question.expected), "declarations",
                          joined(&speller.declarations), "functions", joined(&speller.functions)));
    const char *expect = speller_fill_key(&speller, question.key, entry->type, pairs.items);
    strings_add_all(&pairs, WORDS("prelude", speller_fill_key(&speller, "prelude", NO_TYPE, NULL),
                                  "expect", expect, "parts", ""));
    const char *bare = speller_fill(&speller, frame, entry->type, pairs.items);
    pairs.items[pairs.count - 1] = parts_used_by(arena, language, bare);
    return (Source){template_tidy(arena, speller_fill(&speller, frame, entry->type, pairs.items)),
                    native_source(&speller)};
}
