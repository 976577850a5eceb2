#include "codegen/language.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/suggest.h"
#include "suite/expression.h"
#include "sweep/template.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 1 << 20, DEFAULT_SLOTS = 1024 };

static const char language_keys[] =
    "comment compile-flags exec-flags run-flags batch-size breakpoint matrix-step "
    "matrix-share most-variables narrows-reals "
    "reports-exceptions tiered interpreted";
static const char structure_keys[] = "function native import parameter local column argument "
                                     "signature entry  import-parameter native-name";

typedef struct {
    Arena *arena;
    const Strings *features;
    Language *language;
    Ini ini;
    Error *error;
} Reader;

static void set_template(Reader *reader, const char *section, const IniEntry *entry)
{
    json_object_set_new(reader->language->templates,
                        format(reader->arena, "%s %s", section, entry->key),
                        json_text(template_from_value(reader->arena, entry->value)));
}

static bool reject(Reader *reader, const IniEntry *entry, const char *what, const char *word,
                   const char *known)
{
    Strings names = split_words(reader->arena, known);
    return fail_at(reader->error, path_shown(reader->arena, reader->ini.path), entry->line,
                   entry->column, "unknown %s '%s'; %s", what, word,
                   suggest(reader->arena, word, &names));
}

static bool is_among(Arena *arena, const char *word, const char *words)
{
    Strings list = split_words(arena, words);
    return strings_have(&list, word);
}

static const char type_names[] = "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64";

static bool check_spelling_key(Reader *reader, const IniEntry *entry)
{
    Arena *arena = reader->arena;
    Strings pieces = split(arena, entry->key, ".");
    Text known = {.arena = arena};
    text_add(&known, structure_keys);
    for (Op op = 0; op < OP_COUNT; op++)
        text_format(&known, " %s", op_name(op));
    if (!pieces.count || !is_among(arena, pieces.items[0], known.bytes))
        return reject(reader, entry, "operation", pieces.count ? pieces.items[0] : entry->key,
                      known.bytes);
    const char *classes = format(arena, "%s signed unsigned integer real any", type_names);
    for (size_t i = 1; i < pieces.count; i++)
        if (!is_among(arena, pieces.items[i], classes))
            return reject(reader, entry, "type", pieces.items[i], classes);
    return true;
}

static bool take_key(Reader *reader, const IniEntry *entry)
{
    Arena *arena = reader->arena;
    bool is_conditional = equal(entry->section, "when");
    bool is_setting = is_among(arena, entry->key, language_keys);
    if (equal(entry->section, "language") && !is_setting)
        return reject(reader, entry, "key", entry->key, language_keys);
    if (equal(entry->section, "type")) {
        Strings types = split_words(arena, entry->argument);
        for (size_t i = 0; i < types.count; i++)
            set_template(reader, types.items[i], entry);
        return true;
    }
    is_setting = is_setting && !equal(entry->section, "spelling");
    if (!is_setting && !check_spelling_key(reader, entry))
        return false;
    if (!is_conditional || expression_holds(entry->argument, reader->features))
        set_template(reader, is_setting ? "language" : "spelling", entry);
    return true;
}

static bool check_keys(Reader *reader, size_t heading, const char *allowed, const char *needed)
{
    const Ini *ini = &reader->ini;
    for (size_t i = heading + 1; i < ini->count && ini->entries[i].key; i++)
        if (!is_among(reader->arena, ini->entries[i].key, allowed))
            return reject(reader, &ini->entries[i], "key", ini->entries[i].key, allowed);
    Strings keys = split_words(reader->arena, needed);
    for (size_t i = 0; i < keys.count; i++)
        if (!ini_value_under(ini, heading, keys.items[i]))
            return fail_at(reader->error, path_shown(reader->arena, ini->path),
                           ini->entries[heading].line, 1, "this section needs the key '%s'; add it",
                           keys.items[i]);
    return true;
}

static const char *template_under(Reader *reader, size_t heading, const char *key)
{
    const char *value = ini_value_under(&reader->ini, heading, key);
    return template_from_value(reader->arena, value ? value : "");
}

static bool is_yes(const char *value)
{
    bool flag;
    return value && parse_flag(value, &flag) && flag;
}

static bool take_place(Reader *reader, size_t heading)
{
    Language *language = reader->language;
    const Ini *ini = &reader->ini;
    if (!check_keys(reader, heading, "declare put get types slots checks-bounds collected",
                    "put get"))
        return false;
    long slots = strtol(template_under(reader, heading, "slots"), NULL, 10);
    const char *name = ini->entries[heading].argument;
    if (!*name || strpbrk(name, " \t()"))
        return fail_at(reader->error, path_shown(reader->arena, ini->path),
                       ini->entries[heading].line, 1,
                       "a place needs a name of one word, as in [place array]");
    *APPEND(reader->arena, language->places, language->place_count) =
        (Place){.name = name,
                .declare = template_under(reader, heading, "declare"),
                .put = template_under(reader, heading, "put"),
                .get = template_under(reader, heading, "get"),
                .types = split_words(reader->arena, ini_value_under(ini, heading, "types")),
                .slots = slots > 0 && slots < DEFAULT_SLOTS ? (size_t)slots : DEFAULT_SLOTS,
                .checks_bounds = is_yes(ini_value_under(ini, heading, "checks-bounds")),
                .is_collected = is_yes(ini_value_under(ini, heading, "collected"))};
    return true;
}

static bool take_part(Reader *reader, size_t heading)
{
    Language *language = reader->language;
    if (!check_keys(reader, heading, "text", "text"))
        return false;
    *APPEND(reader->arena, language->parts, language->part_count) =
        (Fragment){reader->ini.entries[heading].argument, template_under(reader, heading, "text")};
    return true;
}

static bool check_expression(Reader *reader, const IniEntry *entry, const char *expression)
{
    if (expression_check(expression, NULL, reader->error))
        return true;
    return fail_at(reader->error, path_shown(reader->arena, reader->ini.path), entry->line,
                   entry->column, "%s", reader->error->text);
}

static bool take_known(Reader *reader, size_t heading)
{
    Language *language = reader->language;
    const Ini *ini = &reader->ini;
    if (!check_keys(reader, heading, "when matches reason", "when matches reason"))
        return false;
    const char *matches = ini_value_under(ini, heading, "matches");
    const char *when = ini_value_under(ini, heading, "when");
    if (!check_expression(reader, &ini->entries[heading], when))
        return false;
    if (!pattern_check(matches, reader->error))
        return fail_at(
            reader->error, path_shown(reader->arena, ini->path), ini->entries[heading].line, 1,
            "'matches' needs a POSIX extended regular expression (%s)", reader->error->text);
    if (expression_holds(when, reader->features))
        *APPEND(reader->arena, language->known, language->known_count) =
            (KnownFault){matches, ini_value_under(ini, heading, "reason")};
    return true;
}

static bool take_heading(Reader *reader, size_t heading)
{
    const IniEntry *entry = &reader->ini.entries[heading];
    if (equal(entry->section, "place"))
        return take_place(reader, heading);
    if (equal(entry->section, "part"))
        return take_part(reader, heading);
    if (equal(entry->section, "known"))
        return take_known(reader, heading);
    if (equal(entry->section, "when"))
        return check_expression(reader, entry, entry->argument);
    Strings types =
        split_words(reader->arena, equal(entry->section, "type") ? entry->argument : NULL);
    for (size_t i = 0; i < types.count; i++)
        if (!is_among(reader->arena, types.items[i], type_names))
            return reject(reader, entry, "type", types.items[i], type_names);
    if (!is_among(reader->arena, entry->section, "language spelling type"))
        return reject(reader, entry, "section", entry->section,
                      "language spelling type when place part known");
    return true;
}

static bool read_file(Reader *reader, const char *path)
{
    if (!ini_read(reader->arena, path, &reader->ini, reader->error))
        return false;
    for (size_t i = 0; i < reader->ini.count; i++) {
        const IniEntry *entry = &reader->ini.entries[i];
        if (!entry->key && !take_heading(reader, i))
            return false;
        if (entry->key && !is_among(reader->arena, entry->section, "place part known") &&
            !take_key(reader, entry))
            return false;
    }
    return true;
}

static const char *setting(const Language *language, const char *key)
{
    const char *value = language_template(language, "language", key);
    return value ? value : "";
}

static bool take_settings(Reader *reader)
{
    Language *language = reader->language;
    long most = strtol(setting(language, "most-variables"), NULL, 10);
    long step = strtol(setting(language, "matrix-step"), NULL, 10);
    long share = strtol(setting(language, "matrix-share"), NULL, 10);
    language->matrix_share = share > 0 ? (size_t)share : 1;
    language->comment = setting(language, "comment");
    language->compile_flags = setting(language, "compile-flags");
    language->exec_flags = setting(language, "exec-flags");
    language->run_flags = setting(language, "run-flags");
    language->batch_size = strtoul(setting(language, "batch-size"), NULL, 10);
    language->breakpoint = setting(language, "breakpoint");
    language->matrix_step = step > 0 ? (size_t)step : 1;
    language->most_variables = most > 0 ? (size_t)most : SIZE_MAX;
    language->narrows_reals = is_yes(setting(language, "narrows-reals"));
    language->reports_exceptions = is_yes(setting(language, "reports-exceptions"));
    language->is_tiered = is_yes(setting(language, "tiered"));
    language->is_interpreted = is_yes(setting(language, "interpreted"));
    const char *shown = path_shown(reader->arena, language->path);
    if (!*language->comment)
        return fail_at(reader->error, shown, 1, 1, "[language] needs the key 'comment'; add it");
    for (const char *const *key = WORDS("function", "parameter", "column", "entry", "return"); *key;
         key++)
        if (!language_template(language, "spelling", *key))
            return fail_at(reader->error, shown, 1, 1, "[spelling] needs the key '%s'; add it",
                           *key);
    return true;
}

static bool load_folder(Arena *arena, const char *folder, const Strings *features,
                        Language *language, Error *error)
{
    *language =
        (Language){.path = path_join(arena, folder, "language.ini"), .templates = json_object()};
    Reader reader = {arena, features, language, .error = error};
    const char *known = path_join(arena, folder, "known.ini");
    if (!read_file(&reader, language->path))
        return false;
    if (path_exists(known) && !read_file(&reader, known))
        return false;
    language->frame =
        file_read_text(arena, path_join(arena, folder, "program.in"), FRAME_LIMIT, error);
    if (!language->frame)
        return false;
    return take_settings(&reader);
}

bool language_load(Arena *arena, const Lane *lane, Language *language, Error *error)
{
    const char *folder = lane_get(arena, lane, KEY_CODEGEN);
    Strings extensions = settings_words(arena, &lane->settings, KEY_EXTENSIONS);
    *language = (Language){0};
    if (!*folder || !extensions.count)
        return fail(error,
                    "%s: `codegen` cannot write programs for %s; give it a language with the key "
                    "'codegen', as docs/sweep-languages.md describes",
                    path_shown(arena, lane->runtime->path), lane->label);
    folder = path_join(arena, path_folder(arena, settings_find(&lane->settings, KEY_CODEGEN)->file),
                       folder);
    if (!load_folder(arena, folder, &lane->features, language, error))
        return false;
    language->extension =
        format(arena, "%s%s", *extensions.items[0] == '.' ? "" : ".", extensions.items[0]);
    if (!language_template(language, "spelling", "import"))
        return true;
    Language *native = arena_alloc(arena, sizeof *native);
    language->native = native;
    return load_folder(arena,
                       path_join(arena, lane_get(arena, lane, KEY_INSTALLED), "runtimes/c/codegen"),
                       &lane->features, native, error);
}

void language_free(Language *language)
{
    if (language->native)
        language_free(language->native);
    json_decref(language->templates);
    *language = (Language){0};
}

static const char *raw_template(const Language *language, const char *section, const char *key)
{
    char name[160];
    snprintf(name, sizeof name, "%s %s", section, key);
    return json_get_text(language->templates, name, NULL);
}

const char *language_template(const Language *language, const char *section, const char *key)
{
    const char *text = raw_template(language, section, key);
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
        const char *text = raw_template(language, "spelling", key);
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
