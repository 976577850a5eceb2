#include "abi/language.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/suggest.h"
#include "suite/expression.h"
#include "sweep/template.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME_LIMIT = 1 << 20 };

// In the order of SCALARS.
static const char *const scalar_names[] = {"i32", "i64", "f64", "f32", "pointer", "i8",
                                           "i16", "u8",  "u16", "u32", "u64"};
static const char language_keys[] =
    "name comment rounds links-statically exec-flags symbol-prefix hidden-parameters "
    "keeps-handlers call-lacks callback-lacks invoke-lacks most-callback-parameters";

typedef struct {
    Arena *arena;
    const Strings *features;
    AbiLanguage *language;
    Ini ini;
    Error *error;
} Reader;

static bool check_word(Reader *reader, const IniEntry *entry, const char *what, const char *word,
                       const char *known)
{
    Strings names = split_words(reader->arena, known);
    if (strings_have(&names, word))
        return true;
    return fail_at(reader->error, path_shown(reader->arena, reader->ini.path), entry->line,
                   entry->column, "unknown %s '%s'; %s", what, word,
                   suggest(reader->arena, word, &names));
}

static bool fail_here(Reader *reader, const IniEntry *entry)
{
    return fail_at(reader->error, path_shown(reader->arena, reader->ini.path), entry->line,
                   entry->column, "%s", reader->error->text);
}

static void set_template(Reader *reader, const char *section, const IniEntry *entry)
{
    json_object_set_new(reader->language->templates,
                        format(reader->arena, "%s %s", section, entry->key),
                        json_text(template_from_value(reader->arena, entry->value)));
}

static bool take_type_key(Reader *reader, const IniEntry *entry)
{
    Strings types = split_words(reader->arena, entry->argument);
    for (size_t i = 0; i < types.count; i++) {
        if (!check_word(reader, entry, "type", types.items[i],
                        "i8 u8 i16 u16 i32 u32 i64 u64 f32 f64 pointer struct union void"))
            return false;
        set_template(reader, types.items[i], entry);
    }
    return true;
}

static bool take_key(Reader *reader, const IniEntry *entry)
{
    if (equal(entry->section, "type"))
        return take_type_key(reader, entry);
    if (equal(entry->section, "known"))
        return check_word(reader, entry, "key", entry->key, "when matches reason");
    if (equal(entry->section, "spelling")) {
        set_template(reader, "spelling", entry);
        return true;
    }
    if (!check_word(reader, entry, "key", entry->key, language_keys))
        return false;
    if (!equal(entry->section, "when") || expression_holds(entry->argument, reader->features))
        set_template(reader, "language", entry);
    return true;
}

static bool take_known(Reader *reader, size_t heading)
{
    const IniEntry *entry = &reader->ini.entries[heading];
    const char *when = ini_value_under(&reader->ini, heading, "when");
    KnownMistake known = {ini_value_under(&reader->ini, heading, "matches"),
                          ini_value_under(&reader->ini, heading, "reason")};
    if (!when || !known.matches || !known.reason) {
        error_set(reader->error, "this section needs 'when', 'matches' and 'reason'; add them");
        return fail_here(reader, entry);
    }
    if (!expression_check(when, NULL, reader->error) ||
        !pattern_check(known.matches, reader->error))
        return fail_here(reader, entry);
    if (expression_holds(when, reader->features))
        *APPEND(reader->arena, reader->language->known, reader->language->known_count) = known;
    return true;
}

static bool take_heading(Reader *reader, size_t heading)
{
    const IniEntry *entry = &reader->ini.entries[heading];
    if (equal(entry->section, "known"))
        return take_known(reader, heading);
    if (equal(entry->section, "when") && !expression_check(entry->argument, NULL, reader->error))
        return fail_here(reader, entry);
    return check_word(reader, entry, "section", entry->section,
                      "language when type spelling known");
}

static bool read_file(Reader *reader, const char *path)
{
    if (!ini_read(reader->arena, path, &reader->ini, reader->error))
        return false;
    for (size_t i = 0; i < reader->ini.count; i++) {
        const IniEntry *entry = &reader->ini.entries[i];
        if (entry->key ? !take_key(reader, entry) : !take_heading(reader, i))
            return false;
    }
    return true;
}

// `base` is a language.ini to start from, or NULL.
static bool load_folder(Arena *arena, const char *folder, const char *base, const Strings *features,
                        AbiLanguage *language, Error *error)
{
    Reader reader = {arena, features, language, .error = error};
    const char *path = path_join(arena, folder, "language.ini");
    const char *known = path_join(arena, folder, "known.ini");
    const char *native = path_join(arena, folder, "native.in");
    language->templates = json_object();
    if (base && !read_file(&reader, base))
        return false;
    if (!read_file(&reader, path))
        return false;
    if (path_exists(known) && !read_file(&reader, known))
        return false;
    language->name = abi_setting(language, "name");
    language->comment = abi_setting(language, "comment");
    if (!*language->comment)
        return fail_at(error, path_shown(arena, path), 1, 1,
                       "[language] needs the key 'comment'; add it");
    if (path_exists(native)) {
        language->native_frame = file_read_text(arena, native, FRAME_LIMIT, error);
        if (!language->native_frame)
            return false;
    }
    language->frame =
        file_read_text(arena, path_join(arena, folder, "program.in"), FRAME_LIMIT, error);
    return language->frame != NULL;
}

// The key names a folder beside its file, or one of the languages that bringup has.
static const char *find_folder(Arena *arena, const Lane *lane, const char *name)
{
    Strings shipped =
        split_words(arena, "c=c/abi libffi=c/abi-libffi csharp=mono/abi lua=luajit/abi");
    if (paired_with(&shipped, name))
        return format(arena, "%s/runtimes/%s", lane_get(arena, lane, KEY_INSTALLED),
                      paired_with(&shipped, name));
    return path_join(arena, path_folder(arena, settings_find(&lane->settings, KEY_ABI)->file),
                     name);
}

bool abi_language_load(Arena *arena, const Lane *lane, AbiLanguage *language, Error *error)
{
    const char *name = lane_get(arena, lane, KEY_ABI);
    Strings extensions = settings_words(arena, &lane->settings, KEY_EXTENSIONS);
    *language = (AbiLanguage){0};
    if (!*name || !extensions.count)
        return fail(error,
                    "%s: `abi` cannot write programs for %s; give it a language with the key "
                    "'abi', as docs/sweep-languages.md describes",
                    path_shown(arena, lane->runtime->path), lane->label);
    const char *c = path_join(arena, lane_get(arena, lane, KEY_INSTALLED), "platform/abi");
    bool is_c = ends_with(extensions.items[0], ".c") || equal(extensions.items[0], "c");
    if (!load_folder(arena, find_folder(arena, lane, name),
                     is_c ? path_join(arena, c, "language.ini") : NULL, &lane->features, language,
                     error))
        return false;
    if (!*language->name)
        language->name = lane->runtime->name;
    language->extension =
        format(arena, "%s%s", *extensions.items[0] == '.' ? "" : ".", extensions.items[0]);
    language->c = arena_alloc(arena, sizeof *language->c);
    return load_folder(arena, c, NULL, &lane->features, language->c, error);
}

void abi_language_free(AbiLanguage *language)
{
    if (language->c)
        abi_language_free(language->c);
    json_decref(language->templates);
    *language = (AbiLanguage){0};
}

const char *abi_template(const AbiLanguage *language, const char *section, const char *key)
{
    char name[160];
    snprintf(name, sizeof name, "%s %s", section, key);
    return json_get_text(language->templates, name, NULL);
}

const char *abi_setting(const AbiLanguage *language, const char *key)
{
    const char *value = abi_template(language, "language", key);
    return value ? value : "";
}

bool abi_flag(const AbiLanguage *language, const char *key)
{
    bool flag;
    return parse_flag(abi_setting(language, key), &flag) && flag;
}

const char *abi_type_name(const char *type)
{
    if (isdigit((unsigned char)*type))
        type++;
    if (type_is_aggregate(type))
        return *type == '{' ? "struct" : "union";
    return *type == 'v' ? "void" : scalar_names[strchr(SCALARS, *type) - SCALARS];
}

// What the language would need for the character at `at` of a signature; NULL if nothing.
static const char *feature_at(const char *at)
{
    if (*at == '.')
        return "variadic";
    if (isdigit((unsigned char)*at))
        return at[1] == 'p' ? "pointer-array" : "array";
    return strchr(" })v", *at) ? NULL : abi_type_name(at);
}

bool abi_language_can_check(Arena *arena, const AbiLanguage *language, const char *signature,
                            Direction direction)
{
    const char *way = direction_name(direction);
    Strings lacks = split_words(arena, abi_setting(language, format(arena, "%s-lacks", way)));
    if (!abi_template(language, "spelling", format(arena, "check.%s", way)))
        return false;
    for (const char *at = signature; *at; at++) {
        const char *feature = feature_at(at);
        if (!feature)
            continue;
        bool is_type = *at != '.' && !isdigit((unsigned char)*at);
        if (strings_have(&lacks, feature) || (is_type && !abi_template(language, feature, "name")))
            return false;
    }
    if (type_is_aggregate(signature) && strings_have(&lacks, "struct-result"))
        return false;
    size_t most = strtoul(abi_setting(language, "most-callback-parameters"), NULL, 10);
    return direction != C_CALLS_BACK || !most ||
           signature_parse(arena, signature).parameters.count <= most;
}
