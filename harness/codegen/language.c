#include "codegen/language.h"

#include "base/path.h"
#include "base/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SLOTS = 1024, DEFAULT_STATEMENTS = 2000, DEFAULT_SAMPLE = 50 };

#define TYPE_NAMES "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64"

static bool check_spelling(Arena *arena, const char *key, Error *error)
{
    Strings pieces = split(arena, key, ".");
    Text known = {.arena = arena};
    text_add(&known, "function native import parameter local column argument signature entry "
                     "import-parameter native-name operand last-return expect expect-throw "
                     "expect-no-throw");
    for (Op op = 0; op < OP_COUNT; op++)
        text_format(&known, " %s", op_name(op));
    Strings types = split_words(arena, TYPE_NAMES " signed unsigned integer real any");
    for (size_t i = 1; i < pieces.count; i++)
        if (!check_choice(arena, "type", pieces.items[i], types, error))
            return false;
    return check_choice(arena, "operation", pieces.count ? pieces.items[0] : key,
                        split_words(arena, known.bytes), error);
}

static const SectionKind sections[] = {
    {"place", "declare put get types slots checks-bounds collected loops", "put get"},
    {"part", "text", "text"},
    {0},
};

static const Grammar grammar = {
    "codegen",
    KEY_CODEGEN,
    .patience = 20,
    .settings =
        "compile-flags run-flags batch-size breakpoint matrix-step matrix-share "
        "matrix-sample most-variables most-statements narrows-reals reports-exceptions tiered",
    .types = TYPE_NAMES,
    .sections = sections,
    .check_spelling = check_spelling};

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
    if (level == 0)
        return type_name(type);
    if (level == LEVELS - 1)
        return "any";
    if (type_is_real(type))
        return "real";
    if (level == 2)
        return "integer";
    return type_is_signed(type) ? "signed" : "unsigned";
}

const char *language_spelling(const Language *language, const Node *node)
{
    bool converts = node->op == OP_CONVERT || node->op == OP_CONVERT_CHECKED || node->op == OP_BITS;
    int tries = converts ? LEVELS * LEVELS : LEVELS;
    for (int i = 0; i < tries && node->type != TYPE_COUNT; i++) {
        char key[64];
        if (converts)
            snprintf(key, sizeof key, "%s.%s.%s", op_name(node->op),
                     type_at_level(node->children[0]->type, i / LEVELS),
                     type_at_level(node->type, i % LEVELS));
        else
            snprintf(key, sizeof key, "%s.%s", op_name(node->op), type_at_level(node->type, i));
        const char *text = language_text(&language->files, "spelling", key);
        if (text)
            return *text ? text : NULL;
    }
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

static bool has_node(const Language *language, const Node *node)
{
    if (node->type != TYPE_COUNT && !language_template(language, type_name(node->type), "literal"))
        return false;
    if (node->op == OP_VARIABLE)
        return *node->name == 'a' || strtoul(node->name + 1, NULL, 10) < language->most_variables;
    if (node->op == OP_GET || node->op == OP_PUT) {
        const Place *place = language_place(language, node->name);
        return place && (!place->types.count || strings_have(&place->types, type_name(node->type)));
    }
    if (node->op == OP_SHAPE)
        return shapes_find(&language->shapes, node->name) != NULL;
    if (node->op == OP_LITERAL || node->op == OP_DO || op_class(node->op) == CLASS_FRAME)
        return true;
    return !would_be_folded(node) && language_spelling(language, node);
}

bool language_can_spell(const Language *language, const Node *root)
{
    if (root->op == OP_NATIVE)
        return language->native && language_can_spell(language, function_parameters(root)) &&
               language_can_spell(language->native, function_body(root));
    for (size_t i = 0; i < root->count; i++)
        if (!language_can_spell(language, root->children[i]))
            return false;
    return has_node(language, root);
}
