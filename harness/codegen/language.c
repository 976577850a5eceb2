#include "codegen/language.h"

#include "base/path.h"
#include "codegen/vocabulary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SLOTS = 1024, DEFAULT_STATEMENTS = 2000, DEFAULT_SAMPLE = 50 };

static const SectionKind sections[] = {
    {"place", "declare put get types slots checks-bounds collected loops", "put get"},
    {"part", "text", "text"},
    {0},
};

static const Grammar grammar = {
    "codegen",
    KEY_CODEGEN,
    .patience = 20,
    .settings = "compile-flags run-flags batch-size breakpoint matrix-step matrix-share "
                "matrix-sample keeps-lines most-functions most-variables most-statements "
                "narrows-reals reports-exceptions tiered",
    .types = TYPE_NAMES,
    .sections = sections,
    .check_spelling = vocabulary_check_key,
    .check_name = vocabulary_check_name,
    .needs = vocabulary_needs};

static size_t count_or(const LanguageFolder *files, const char *section, const char *key,
                       size_t otherwise)
{
    const char *value = language_text(files, section, key);
    long count = value ? strtol(value, NULL, 10) : 0;
    return count > 0 ? (size_t)count : otherwise;
}

static void take_section(Arena *arena, Language *language, const char *section)
{
    const LanguageFolder *files = &language->files;
    const char *name = strchr(section, ' ') + 1;
    if (starts_with(section, "part ")) {
        *APPEND(arena, language->snippets, language->snippet_count) =
            (Snippet){name, language_text(files, section, "text")};
        return;
    }
    size_t slots = count_or(files, section, "slots", DEFAULT_SLOTS);
    const char *declare = language_text(files, section, "declare");
    *APPEND(arena, language->places, language->place_count) =
        (Place){.name = name,
                .declare = text_or(declare, ""),
                .put = language_text(files, section, "put"),
                .get = language_text(files, section, "get"),
                .types = split_words(arena, language_text(files, section, "types")),
                .slots = slots < DEFAULT_SLOTS ? slots : DEFAULT_SLOTS,
                .checks_bounds = language_flag(files, section, "checks-bounds"),
                .is_collected = language_flag(files, section, "collected"),
                .has_loop = language_flag(files, section, "loops")};
}

static bool load_folder(Arena *arena, const Lane *lane, const char *folder, Language *language,
                        Error *error)
{
    LanguageFolder *files = &language->files;
    if (!folder || !language_folder_load(arena, lane, &grammar, folder, NULL, files, error))
        return false;
    for (size_t i = 0; i < files->sections.count; i++)
        take_section(arena, language, files->sections.items[i]);
    language->batch_size = count_or(files, "language", "batch-size", SIZE_MAX);
    language->most_variables = count_or(files, "language", "most-variables", SIZE_MAX);
    language->most_statements = count_or(files, "language", "most-statements", DEFAULT_STATEMENTS);
    language->most_functions = count_or(files, "language", "most-functions", 0);
    language->branch_reach = (size_t)settings_number(&lane->settings, KEY_BRANCH_REACH);
    language->matrix_sample = count_or(files, "language", "matrix-sample", DEFAULT_SAMPLE);
    language->matrix_step = count_or(files, "language", "matrix-step", 1);
    language->matrix_share = count_or(files, "language", "matrix-share", 1);
    language->narrows_reals = language_flag(files, "language", "narrows-reals");
    language->reports_exceptions = language_flag(files, "language", "reports-exceptions");
    language->is_tiered = language_flag(files, "language", "tiered");
    language->is_interpreted = language_flag(files, "language", "interpreted");
    for (const char *const *key = WORDS("function", "parameter", "column", "entry", "return"); *key;
         key++)
        if (!language_template(language, "spelling", *key))
            return fail_at(error, path_shown(arena, files->path), 1, 1,
                           "[spelling] needs the key '%s'; add it", *key);
    return true;
}

bool language_load(Arena *arena, const Lane *lane, Language *language, Error *error)
{
    *language = (Language){0};
    if (!load_folder(arena, lane, language_folder_find(arena, lane, &grammar, error), language,
                     error))
        return false;
    if (!shapes_load(arena, lane, &language->files, &language->shapes, error))
        return false;
    if (language->shapes.count && !language_template(language, "spelling", "call"))
        return fail_at(error, path_shown(arena, language->files.path), 1, 1,
                       "[spelling] needs the key 'call', by which shapes are called; add it");
    if (!language_template(language, "spelling", "import"))
        return true;
    language->native = arena_alloc(arena, sizeof *language->native);
    return load_folder(arena, lane,
                       path_join(arena, lane_get(arena, lane, KEY_INSTALLED), "runtimes/c/codegen"),
                       language->native, error);
}

void language_free(Language *language)
{
    if (language->native)
        language_free(language->native);
    language_folder_free(&language->files);
}

const char *language_template(const Language *language, const char *section, const char *key)
{
    const char *text = language_text(&language->files, section, key);
    return text && *text ? text : NULL;
}

enum { LEVELS = 4 };

// From the most particular on.
static const char *type_at_level(Type type, int level)
{
    static const char *const classes[][LEVELS - 1] = {
        {"unsigned", "integer", "any"},
        {"signed", "integer", "any"},
        {"real", "real", "any"},
        {"unsigned-vector", "integer-vector", "vector"},
        {"signed-vector", "integer-vector", "vector"},
        {"real-vector", "real-vector", "vector"}};
    if (level == 0)
        return type_name(type);
    Type scalar = type_is_vector(type) ? type_of_lane(type) : type;
    int row = type_is_real(scalar) ? 2 : type_is_signed(scalar);
    return classes[row + 3 * type_is_vector(type)][level - 1];
}

static Type keying_type(const Node *node)
{
    return node->op >= OP_HALF && node->op <= OP_MASK_GE ? node->children[0]->type : node->type;
}

const char *language_spelling(const Language *language, const Node *node)
{
    bool converts = op_converts(node->op);
    int tries = converts ? LEVELS * LEVELS : LEVELS;
    for (int i = 0; i < tries && node->type != NO_TYPE; i++) {
        char key[64];
        if (converts)
            snprintf(key, sizeof key, "%s.%s.%s", op_name(node->op),
                     type_at_level(node->children[0]->type, i / LEVELS),
                     type_at_level(node->type, i % LEVELS));
        else
            snprintf(key, sizeof key, "%s.%s", op_name(node->op),
                     type_at_level(keying_type(node), i));
        const char *text = language_text(&language->files, "spelling", key);
        if (text)
            return *text ? text : NULL;
    }
    // What a language says of an operation on scalars says nothing of vectors.
    if (op_class(node->op) == CLASS_OPERATION && type_is_vector(node->type))
        return NULL;
    return language_template(language, "spelling", op_name(node->op));
}

const Place *language_place(const Language *language, const char *name)
{
    for (EACH(const Place, place, language->places, language->place_count))
        if (equal(place->name, name))
            return place;
    return NULL;
}

static bool is_constant(const Node *node)
{
    OpClass class = op_class(node->op);
    if (class != CLASS_OPERATION && class != CLASS_CONDITION)
        return node->op == OP_LITERAL;
    for (size_t i = 0; i < node->count; i++)
        if (!is_constant(node->children[i]))
            return false;
    return true;
}

// A compiler works out an operation on constants itself, and may refuse one that overflows.
static bool would_be_folded(const Node *node)
{
    bool divides = node->op == OP_DIV || node->op == OP_REM || node->op == OP_MOD ||
                   node->op == OP_DIV_CHECKED || node->op == OP_REM_CHECKED;
    if (divides && !type_is_real(node->type) && node->children[1]->op == OP_LITERAL &&
        !node->children[1]->bits)
        return true;
    return node->op != OP_LITERAL && is_constant(node);
}

// An instruction holds an index or a pattern in itself, and a sweep prints only scalars.
static bool is_sound(const Node *node)
{
    if (node->op == OP_HALF || node->op == OP_LANE || node->op == OP_WITH_LANE)
        return node->children[1]->op == OP_LITERAL &&
               node->children[1]->bits < (Bits)type_lane_count(node->children[0]->type);
    if (node->op == OP_SHUFFLE)
        return node->children[2]->op == OP_LITERAL;
    if (node->op == OP_PROGRAM)
        return !type_is_vector(node->children[node->count - 1]->type);
    return !would_be_folded(node);
}

static bool has_type(const Language *language, Type type)
{
    return type == NO_TYPE || language_template(language, type_name(type), "literal");
}

static bool has_template(const Language *language, const Node *node)
{
    if (node->op == OP_NATIVE)
        return language->native || language_template(language, "spelling", "native");
    bool is_built_in = op_class(node->op) == CLASS_LEAF || op_class(node->op) == CLASS_FRAME ||
                       node->op == OP_DO || node->op == OP_GET || node->op == OP_PUT ||
                       node->op == OP_SHAPE;
    return is_built_in || language_spelling(language, node);
}

static bool has_node(const Language *language, const Node *node)
{
    if (!has_type(language, node->type))
        return false;
    if (node->op == OP_VARIABLE)
        return *node->name == 'a' || strtoul(node->name + 1, NULL, 10) < language->most_variables;
    if (node->op == OP_GET || node->op == OP_PUT) {
        const Place *place = language_place(language, node->name);
        return place && (!place->types.count || strings_have(&place->types, type_name(node->type)));
    }
    if (node->op == OP_SHAPE)
        return shapes_find(&language->shapes, node->name) != NULL;
    return is_sound(node) && has_template(language, node);
}

bool language_can_spell(const Language *language, const Node *root)
{
    if (root->op == OP_NATIVE && language->native)
        return language_can_spell(language, function_parameters(root)) &&
               language_can_spell(language->native, function_body(root));
    for (size_t i = 0; i < root->count; i++)
        if (!language_can_spell(language, root->children[i]))
            return false;
    return has_node(language, root);
}

void language_add_lacking(const Language *language, const Node *node, Strings *lacking)
{
    if (!has_type(language, node->type))
        strings_add_once(lacking, format(lacking->arena, "[type %s]", type_name(node->type)));
    if (!has_template(language, node))
        strings_add_once(lacking, node->op == OP_NATIVE ? "import" : op_name(node->op));
    for (size_t i = 0; i < node->count && node->op != OP_NATIVE; i++)
        language_add_lacking(language, node->children[i], lacking);
}
