#include "suite/definition.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "suite/experiment.h"
#include "suite/expression.h"
#include "suite/regime.h"
#include "suite/routes.h"

#include <string.h>

enum { LIKE_LIMIT = 16 };

static bool is_main_section(const IniEntry *entry)
{
    return !*entry->section || equal(entry->section, "target") || equal(entry->section, "runtime");
}

static bool check_section(Arena *arena, Noun noun, const IniEntry *entry, Error *error)
{
    Strings known = noun == TARGET ? route_names(arena) : split_words(arena, "variant when");
    strings_add_all(&known, WORDS(noun_name(noun), "experiment", "regime", "event"));
    if (!check_choice(arena, "section", entry->section, known, error))
        return false;
    if (equal(entry->section, "when"))
        return expression_check(entry->argument, NULL, error);
    if (equal(entry->section, "variant") && (!*entry->argument || strpbrk(entry->argument, " ,:/")))
        return fail(error, "a variant needs a name of one word, as in [variant debug]");
    return true;
}

static bool is_among(const KeyInfo *key, const Key *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (key == key_info(keys[i]))
            return true;
    return false;
}

// `key` is NULL for a define-NAME. Most shell code is part of a longer command, whose rest a
// comment would swallow.
static bool has_comment(const KeyInfo *key, const char *value)
{
    static const Key free_text[] = {KEY_DESCRIPTION, KEY_PREPARE, KEY_DOWNLOAD, KEY_VERSION,
                                    KEY_SHELL};
    static const Key flags[] = {KEY_CC,     KEY_CFLAGS,  KEY_LIBS,     KEY_SHARED,
                                KEY_EXPORT, KEY_OPTIONS, KEY_EMULATOR, KEY_ENVIRONMENT};
    if (is_among(key, free_text, COUNT(free_text)))
        return false;
    if (!key || key->kind == VALUE_CODE)
        return shell_has_bare(value, is_among(key, flags, COUNT(flags)) ? "#;" : "#");
    if (key->kind != VALUE_WORD)
        return shell_has_bare(value, "#;");
    for (const char *at = value; (at = strpbrk(at, "#;")); at++)
        if (at > value && strchr(" \t", at[-1]) && strchr(" \t", at[1]))
            return true;
    return false;
}

static bool check_no_comment(const KeyInfo *key, const char *value, Error *error)
{
    if (has_comment(key, value))
        return fail(error, "a value runs to the end of its line; put the comment on its own line");
    return true;
}

static bool check_value(Arena *arena, const KeyInfo *key, const char *value, Error *error)
{
    double number;
    bool flag;
    if (!check_no_comment(key, value, error))
        return false;
    if (key->kind == VALUE_NUMBER && (!parse_number(value, &number) || number <= 0))
        return fail(error, "'%s' needs a number above zero, not '%s'", key->name, value);
    if (key->kind == VALUE_FLAG && !parse_flag(value, &flag))
        return fail(error, "'%s' needs yes or no, not '%s'", key->name, value);
    if (key->kind == VALUE_ROUTE)
        return check_choice(arena, "route", value, route_names(arena), error);
    return true;
}

static bool check_entry(Arena *arena, Noun noun, const IniEntry *entry, Error *error)
{
    if (equal(entry->section, "experiment"))
        return remedy_check_entry(arena, entry, error);
    if (equal(entry->section, "regime") || equal(entry->section, "event"))
        return regime_check_entry(arena, entry, error);
    if (!entry->key)
        return check_section(arena, noun, entry, error);
    if (starts_with(entry->key, DEFINE_PREFIX))
        return check_no_comment(NULL, entry->value, error);
    const KeyInfo *key = key_find(entry->key);
    if (key && key->nouns & noun)
        return check_value(arena, key, entry->value, error);
    if (key && key->nouns)
        return fail(error, "'%s' belongs in %s.ini", entry->key, noun_name(key->nouns));
    return check_choice(arena, "key", entry->key, key_names(arena, noun), error);
}

// Some people quote every value. In a command, quotes around a path are the shell's, and stay.
static void unquote(Arena *arena, IniEntry *entry)
{
    const char *value = entry->value;
    if (!value || *value != '"' || strchr(value + 1, '"') != value + strlen(value) - 1)
        return;
    const KeyInfo *key = key_find(entry->key);
    if (key && (key->kind != VALUE_CODE || value[1] != '/'))
        entry->value = copy_bytes(arena, value + 1, strlen(value) - 2);
}

bool definition_file_exists(const char *path)
{
    return is_file(path) || is_special_file(path);
}

// The index of the first root from `from` on that has the file; roots->count if none has.
static size_t find_file(Arena *arena, const Strings *roots, size_t from, const char *relative)
{
    while (from < roots->count &&
           !definition_file_exists(path_join(arena, roots->items[from], relative)))
        from++;
    return from;
}

static const char *relative_path(Arena *arena, Noun noun, const char *name, const char *stem)
{
    return format(arena, "%ss/%s/%s.ini", noun_name(noun), name, stem);
}

static bool add_file(Arena *arena, const Strings *roots, size_t root, const char *relative,
                     int depth, Definition *definition, Error *error);

static bool add_base(Arena *arena, const Strings *roots, const Ini *ini, const IniEntry *like,
                     int depth, Definition *definition, Error *error)
{
    Noun noun = definition->noun;
    const char *relative = relative_path(arena, noun, like->value, noun_name(noun));
    size_t root = find_file(arena, roots, 0, relative);
    // A user's file may be like the installed one that it hides.
    for (size_t i = root; i < roots->count; i++)
        if (equal(path_join(arena, roots->items[i], relative), ini->path))
            root = find_file(arena, roots, i + 1, relative);
    if (root < roots->count && depth < LIKE_LIMIT)
        return add_file(arena, roots, root, relative, depth + 1, definition, error);
    return fail_at(error, path_shown(arena, ini->path), like->line, like->column,
                   "%s '%s'; `bringup list` shows the %ss",
                   root < roots->count ? "'like' goes round in a circle at" : "there is no other",
                   like->value, noun_name(noun));
}

static bool add_file(Arena *arena, const Strings *roots, size_t root, const char *relative,
                     int depth, Definition *definition, Error *error)
{
    Ini ini;
    if (!ini_read(arena, path_join(arena, roots->items[root], relative), &ini, error))
        return false;
    for (EACH(IniEntry, entry, ini.entries, ini.count)) {
        unquote(arena, entry);
        if (!check_entry(arena, definition->noun, entry, error))
            return fail_at(error, path_shown(arena, ini.path), entry->line, entry->column, "%s",
                           error->text);
        if (equal(entry->key, "like") &&
            !add_base(arena, roots, &ini, entry, depth, definition, error))
            return false;
        // Being in the default run is not handed down.
        if (depth && equal(entry->key, "default"))
            entry->value = "yes";
    }
    *APPEND(arena, definition->files, definition->file_count) = ini;
    return true;
}

// The INI files beside a definition's own are optional, so a special one would go unnoticed.
static bool check_folders(Arena *arena, const Strings *roots, const char *relative, Error *error)
{
    for (size_t i = 0; i < roots->count; i++) {
        const char *folder = path_join(arena, roots->items[i], relative);
        Strings names = folder_list(arena, folder);
        for (size_t j = 0; j < names.count; j++)
            if (ends_with(names.items[j], ".ini") &&
                !file_check_ordinary(path_join(arena, folder, names.items[j]), error))
                return false;
    }
    return true;
}

Definition definition_read(Arena *arena, const Strings *roots, Noun noun, const char *name)
{
    Error error;
    const char *own = relative_path(arena, noun, name, noun_name(noun));
    const char *local = relative_path(arena, noun, name, "local");
    size_t root = find_file(arena, roots, 0, own), local_root = find_file(arena, roots, 0, local);
    Definition definition = {noun, name, .path = path_join(arena, roots->items[root], own)};
    bool good = check_folders(arena, roots, path_folder(arena, own), &error);
    if (good)
        good = add_file(arena, roots, root, own, 0, &definition, &error);
    if (good && local_root < roots->count)
        good = add_file(arena, roots, local_root, local, 0, &definition, &error);
    if (good) {
        definition_apply(arena, &definition, NULL, &definition.general);
    } else {
        definition.problem = copy(arena, error.text);
        definition.problem_has_place = error.has_place;
    }
    return definition;
}

bool definition_check(const Definition *definition, Error *error)
{
    if (definition->problem)
        return fail_with_message(error, definition->problem, definition->problem_has_place);
    return true;
}

static bool section_applies(Arena *arena, const IniEntry *entry, const Strings *features)
{
    if (equal(entry->section, "when"))
        return expression_holds(entry->argument, features);
    if (equal(entry->section, "variant"))
        return strings_have(features, format(arena, "variant=%s", entry->argument));
    return strings_have(features, format(arena, "route=%s", entry->section));
}

static Setting to_setting(Noun noun, const Ini *ini, const IniEntry *entry)
{
    const KeyInfo *key = key_find(entry->key);
    bool adds_to_target = equal(entry->key, "cflags") || equal(entry->key, "libs");
    bool runtime_adds = adds_to_target || equal(entry->key, "environment");
    return (Setting){.key = entry->key,
                     .value = entry->value,
                     .file = ini->path,
                     .line = entry->line,
                     .adds = key && (key->kind == VALUE_LIST || (noun == RUNTIME && runtime_adds))};
}

void definition_apply(Arena *arena, const Definition *definition, const Strings *features,
                      Settings *settings)
{
    for (size_t file = 0; file < definition->file_count; file++) {
        const Ini *ini = &definition->files[file];
        for (int pass = 0; pass < (features ? 2 : 1); pass++)
            for (EACH(const IniEntry, entry, ini->entries, ini->count))
                if (entry->key && is_main_section(entry) == (pass == 0) &&
                    (pass == 0 || section_applies(arena, entry, features)))
                    *APPEND(arena, settings->items, settings->count) =
                        to_setting(definition->noun, ini, entry);
    }
}

bool definition_has_section(const Definition *definition, const char *section)
{
    for (size_t file = 0; file < definition->file_count; file++)
        for (size_t i = 0; i < definition->files[file].count; i++)
            if (equal(definition->files[file].entries[i].section, section))
                return true;
    return false;
}

Strings definition_variants(Arena *arena, const Definition *definition)
{
    Strings names = {.arena = arena};
    strings_add(&names, settings_get(arena, &definition->general, KEY_DEFAULT_VARIANT));
    for (size_t file = 0; file < definition->file_count; file++)
        for (size_t i = 0; i < definition->files[file].count; i++)
            if (equal(definition->files[file].entries[i].section, "variant"))
                strings_add_once(&names, definition->files[file].entries[i].argument);
    return names;
}

void definition_collect(const Definition *definition, Key key, Strings *words)
{
    for (size_t file = 0; file < definition->file_count; file++)
        for (size_t i = 0; i < definition->files[file].count; i++) {
            const IniEntry *entry = &definition->files[file].entries[i];
            if (equal(entry->key, key_info(key)->name))
                strings_add_all(words, split_words(words->arena, entry->value).items);
        }
}
