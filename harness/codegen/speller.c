#include "codegen/speller.h"

#include "sweep/template.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MANY_LIVE = 4 };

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

const char *speller_fill(Speller *speller, const char *template, Type type,
                         const char *const *pairs)
{
    Filling filling = {speller, pairs, .type = type};
    return template_fill(speller->arena, text_or(template, ""), look_up, &filling);
}

const char *speller_fill_key(Speller *speller, const char *key, Type type, const char *const *pairs)
{
    return speller_fill(speller, language_template(speller->language, "spelling", key), type,
                        pairs);
}

static const char *fill_key_or(Speller *speller, const char *key, const char *otherwise,
                               const char *const *pairs)
{
    return speller_fill(speller,
                        text_or(language_template(speller->language, "spelling", key), otherwise),
                        NO_TYPE, pairs);
}

const char *speller_list(Speller *speller, const Strings *items)
{
    return strings_join(speller->arena, items, fill_key_or(speller, "separator", ", ", NULL));
}

static const char *as_statements(Speller *speller, const Strings *items)
{
    return strings_join(speller->arena, items,
                        fill_key_or(speller, "statement-separator", "\n", NULL));
}

static const char *type_key(const Filling *filling, Type type, const char *key)
{
    const char *template =
        type == NO_TYPE ? NULL
                        : language_text(&filling->speller->language->files, type_name(type), key);
    if (!template)
        return NULL;
    return speller_fill(filling->speller, template, type, filling->pairs);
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
    if (filling->type == NO_TYPE)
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

static const char *decimal_of(Arena *arena, Type type, Bits bits)
{
    const char *decimal = bits_text(arena, type, bits);
    return type_is_real(type) && !strpbrk(decimal, ".en") ? format(arena, "%s.0", decimal)
                                                          : decimal;
}

static const char *spell_lanes(Speller *speller, Type type, Vector vector)
{
    Strings lanes = {.arena = speller->arena};
    for (int i = 0; i < type_lane_count(type); i++)
        strings_add(&lanes,
                    decimal_of(speller->arena, type_of_lane(type), vector_lane(type, vector, i)));
    return speller_list(speller, &lanes);
}

static const char *spell_vector(Speller *speller, Type type, Vector vector)
{
    return speller_fill(speller, language_template(speller->language, type_name(type), "literal"),
                        type, WORDS("lanes", spell_lanes(speller, type, vector)));
}

const char *spell_literal(Speller *speller, Type type, Bits bits)
{
    if (type_is_vector(type))
        return spell_vector(speller, type, (Vector){.low = bits});
    const char *decimal = decimal_of(speller->arena, type, bits), *key = NULL;
    if (type_is_real(type))
        key = special_real_key(type, bits);
    else if (type_is_signed(type) && bits == bits_wrap(type, UINT64_C(1) << (type_width(type) - 1)))
        key = "least";
    const char *template = key ? language_template(speller->language, type_name(type), key) : NULL;
    if (!template)
        template = language_template(speller->language, type_name(type), "literal");
    return speller_fill(speller, template, type, WORDS("decimal", decimal));
}

// A front end may drop an operation on zero, which the code generator then never sees.
static const char *spell_operand(Speller *speller, const Node *node)
{
    if (type_is_vector(node->type))
        return spell_vector(speller, node->type, (Vector){node->bits, node->high});
    const char *literal = spell_literal(speller, node->type, node->bits);
    const char *zero = language_template(speller->language, type_name(node->type), "zero");
    bool is_zero =
        type_is_real(node->type) ? bits_to_real(node->type, node->bits) == 0 : !node->bits;
    return zero && is_zero ? speller_fill(speller, zero, node->type, WORDS("literal", literal))
                           : literal;
}

static const Strings *spell_children(Speller *speller, const Node *node, size_t first, size_t end)
{
    Strings *pieces = arena_alloc(speller->arena, sizeof *pieces);
    pieces->arena = speller->arena;
    for (size_t i = first; i < end; i++)
        strings_add(pieces, spell(speller, node->children[i]));
    return pieces;
}

static const char *spell_arguments(Speller *speller, const Node *call)
{
    return speller_list(speller, spell_children(speller, call, 0, call->count));
}

static const char *spell_block(Speller *speller, const Node *block, size_t first, size_t end)
{
    return as_statements(speller, spell_children(speller, block, first, end));
}

const char *speller_function_name(const Speller *speller, const Node *function)
{
    if (function == speller->root->children[speller->root->count - 1])
        return format(speller->arena, "F%zu", speller->number);
    return format(speller->arena, "F%zu_%s", speller->number, function->name);
}

static const char *spell_variable(Speller *speller, const Node *node)
{
    const char *template = language_template(speller->language, "spelling", "variable");
    return template ? speller_fill(speller, template, node->type, WORDS("variable", node->name))
                    : node->name;
}

static const char *spell_access(Speller *speller, const Node *node)
{
    const Place *place = language_place(speller->language, node->name);
    const char *const *pairs = WORDS("slots", format(speller->arena, "%zu", place->slots));
    if (*place->declare)
        strings_add_once(&speller->declarations,
                         speller_fill(speller, place->declare, node->type, pairs));
    Filling filling = {speller, pairs, node, node->type};
    return template_fill(speller->arena, node->op == OP_PUT ? place->put : place->get, look_up,
                         &filling);
}

const char *speller_shape_name(const Speller *speller, const Node *node)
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
        const char *name = speller_function_name(speller, function);
        const char *native = language_template(speller->language, "spelling", "native-name");
        if (function->op == OP_NATIVE && native)
            name = speller_fill(speller, native, NO_TYPE, WORDS("function", name));
        strings_add_all(&pairs,
                        WORDS("function", name, "arguments", spell_arguments(speller, call)));
    }
    if (node->op == OP_SWITCH)
        strings_add_all(
            &pairs,
            WORDS("cases",
                  strings_join(arena, spell_children(speller, node, 1, node->count - 1), "\n"),
                  "default", spell(speller, node->children[node->count - 1])));
    bool has_offset = node->op == OP_LOAD || node->op == OP_STORE ||
                      (node->op >= OP_EXCHANGE && node->op <= OP_COMPARE_EXCHANGE);
    if (has_offset) {
        long long offset = (int64_t)node->children[1]->bits;
        strings_add_all(&pairs, WORDS("elements",
                                      format(arena, "%lld", offset / (type_width(node->type) / 8)),
                                      "above", format(arena, "%lld", offset > 0 ? offset : 0),
                                      "below", format(arena, "%lld", offset < 0 ? offset : 0)));
    }
    if (node->op == OP_SET || node->op == OP_LOOP || node->op == OP_CATCH)
        strings_add_all(&pairs, WORDS("variable", node->children[0]->name));
    if (node->op == OP_HALF || node->op == OP_LANE || node->op == OP_WITH_LANE)
        strings_add_all(&pairs, WORDS("index", bits_text(arena, I32, node->children[1]->bits)));
    if (node->op == OP_SHUFFLE)
        strings_add_all(&pairs, WORDS("lanes", spell_lanes(speller, U8X16,
                                                           (Vector){node->children[2]->bits,
                                                                    node->children[2]->high})));
    const char *label =
        node->op == OP_LOOP || node->op == OP_BREAK ? speller->loop_label : speller->other_label;
    if (label)
        strings_add_all(&pairs, WORDS("label", label));
    return pairs;
}

static const char *spell_by_template(Speller *speller, const Node *node)
{
    const char **label = node->op == OP_LOOP ? &speller->loop_label : &speller->other_label;
    const char *outer = *label;
    if (node->op == OP_LOOP || node->op == OP_SWITCH || node->op == OP_CATCH)
        *label = fill_key_or(speller, "label", "L${number}",
                             WORDS("number", format(speller->arena, "%zu", speller->labels++)));
    Filling filling = {speller, pairs_for(speller, node).items, node, node->type};
    const char *text = template_fill(speller->arena, language_spelling(speller->language, node),
                                     look_up, &filling);
    *label = outer;
    return text;
}

static const char *spell(Speller *speller, const Node *node)
{
    switch (node->op) {
    case OP_LITERAL:
        return spell_operand(speller, node);
    case OP_VARIABLE:
        return spell_variable(speller, node);
    case OP_DO:
        return spell_block(speller, node, 0, node->count);
    case OP_GET:
    case OP_PUT:
        return spell_access(speller, node);
    case OP_SHAPE:
        return speller_fill_key(speller, "call", node->type,
                                WORDS("function", speller_shape_name(speller, node), "arguments",
                                      spell_arguments(speller, node)));
    default:
        return spell_by_template(speller, node);
    }
}

const char *spell_parameters(Speller *speller, const Node *function, const char *key,
                             const Columns *columns)
{
    const Node *parameters = function_parameters(function);
    Strings pieces = {.arena = speller->arena};
    for (size_t i = 0; i < parameters->count; i++)
        strings_add(
            &pieces,
            speller_fill_key(
                speller, key, parameters->children[i]->type,
                WORDS("variable", parameters->children[i]->name, "index",
                      format(speller->arena, "%zu", i), "column",
                      columns && columns->names.items ? columns->names.items[i] : "", "offset",
                      columns && columns->offsets.items ? columns->offsets.items[i] : "")));
    const char *between = language_template(speller->language, "spelling", "parameter-separator");
    if (between && ends_with(key, "parameter"))
        return strings_join(speller->arena, &pieces, speller_fill(speller, between, NO_TYPE, NULL));
    return speller_list(speller, &pieces);
}

// A loop's variable is declared by its loop, unless the language has `counter`.
static void declare_locals(Speller *speller, const Node *node, json_t *declared, Strings *lines)
{
    if (node->op == OP_LOOP && !json_object_get(declared, node->children[0]->name)) {
        json_object_set_new(declared, node->children[0]->name, json_true());
        if (language_template(speller->language, "spelling", "counter"))
            strings_add(lines, speller_fill_key(speller, "counter", I32,
                                                WORDS("variable", node->children[0]->name)));
    }
    if (node->op == OP_VARIABLE && *node->name == 'v' && !json_object_get(declared, node->name)) {
        json_object_set_new(declared, node->name, json_true());
        strings_add(lines, speller_fill_key(speller, "local", node->type,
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

// For a reproducer that would be too long. A comment would swallow the lines after it, and a
// directive of C's preprocessor needs a line of its own.
const char *speller_compact(const Speller *speller, const char *text)
{
    const LanguageFolder *files = &speller->language->files;
    bool has_comment =
        !*files->comment_end && strstr(text, format(speller->arena, " %s ", files->comment));
    if (!speller->compact || has_comment || strstr(text, "#define") ||
        language_flag(files, "language", "keeps-lines"))
        return text;
    return on_one_line(speller->arena, text);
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
    Strings lines = *spell_children(speller, body, 0, body->count - 1);
    const char *value = without_parentheses(speller->arena, spell(speller, last->children[0]));
    strings_add(&lines, speller_fill_key(speller, "last-return", last->type, WORDS("1", value)));
    return as_statements(speller, &lines);
}

static const char *spell_body(Speller *speller, const Node *function)
{
    Strings lines = {.arena = speller->arena};
    json_t *declared = json_object();
    declare_locals(speller, function_body(function), declared, &lines);
    json_decref(declared);
    strings_add(&lines, spell_statements(speller, function_body(function)));
    return as_statements(speller, &lines);
}

const char *spell_function(Speller *speller, const Node *function, const char *key)
{
    const char *body = equal(key, "import") ? "" : spell_body(speller, function);
    const char *text = speller_fill_key(
        speller, key, function->type,
        WORDS("function", speller_function_name(speller, function), "parameters",
              spell_parameters(speller, function,
                               equal(key, "import") ? "import-parameter" : "parameter", NULL),
              "variables", spell_arguments(speller, function_parameters(function)), "body", body));
    return speller_compact(speller, text);
}

Speller speller_make(Arena *arena, const Language *language)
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

const char *spell_type(Arena *arena, const Language *language, Type type)
{
    Speller speller = speller_make(arena, language);
    const char *name = language_template(language, type_name(type), "name");
    return name ? speller_fill(&speller, name, type, NULL) : type_name(type);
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
    Speller speller = speller_make(arena, language);
    const Node *body = function_body(program_entry(program));
    speller.root = program->root;
    if (body->count == 1 && body->children[0]->op == OP_RETURN)
        body = body->children[0]->children[0];
    size_t live = count_live_values(body);
    if (live >= MANY_LIVE)
        return format(arena, "after %zu live values: %s", live,
                      on_one_line(arena, spell_block(&speller, body, live, body->count)));
    return without_parentheses(arena, on_one_line(arena, spell(&speller, body)));
}
