#include "sweep/language_folder.h"

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "suite/expression.h"
#include "sweep/template.h"

#include <stdio.h>
#include <string.h>

enum { FRAME_LIMIT = 1 << 20, LEAST_PATIENCE_A_SCALE = 3 };

static const SectionKind known_section = {"known", "when matches answers kind reason",
                                          "when matches reason"};

// A template, whose names are checked once all the keys are known.
typedef struct {
    const char *path, *section, *key, *text;
    int line;
} Written;

typedef struct {
    Arena *arena;
    const Grammar *grammar;
    const Strings *features;
    LanguageFolder *language;
    Ini ini;
    Strings spelling_keys, type_keys;
    Written *written;
    size_t written_count;
    Error *error;
} Reader;

static bool check_word(Reader *reader, const char *what, const char *word, const char *words)
{
    return check_choice(reader->arena, what, word, split_words(reader->arena, words),
                        reader->error);
}

static const SectionKind *section_kind(const Reader *reader, const char *name)
{
    for (const SectionKind *kind = reader->grammar->sections; kind && kind->name; kind++)
        if (equal(kind->name, name))
            return kind;
    return equal(name, known_section.name) ? &known_section : NULL;
}

static void set_template(Reader *reader, const char *section, const IniEntry *entry)
{
    json_object_set_new(reader->language->templates,
                        format(reader->arena, "%s %s", section, entry->key),
                        json_text(template_from_value(reader->arena, entry->value)));
}

static void note_template(Reader *reader, const char *section, const IniEntry *entry)
{
    *APPEND(reader->arena, reader->written, reader->written_count) =
        (Written){reader->ini.path, section, entry->key, entry->value, entry->line};
}

static bool check_known_key(Reader *reader, const IniEntry *entry)
{
    // No fault is the cause of all three.
    static const char *const unlike[] = {"a0 + a1 with int a0 = 1: expected 2, received 3",
                                         "-x: SIGILL before its results",
                                         "call v f {dd}: a1.m0: expected 5.5, received 0.0"};
    if (equal(entry->key, "when"))
        return expression_check(entry->value, NULL, reader->error);
    if (equal(entry->key, "kind"))
        return check_word(reader, "kind", entry->value, "runtime-bug emulator-bug trait");
    Strings answers = split_words(reader->arena, equal(entry->key, "answers") ? entry->value : "");
    for (size_t i = 0; i < answers.count; i++) {
        size_t digits = strspn(answers.items[i], "0123456789abcdef");
        if (answers.items[i][digits] || (digits != DIGEST_HALF && digits != 2UL * DIGEST_HALF))
            return fail(reader->error,
                        "'%s' is no answer; copy a cell's \"answer\" from results.json",
                        answers.items[i]);
    }
    if (equal(entry->key, "answers") && !answers.count)
        return fail(reader->error, "'answers' is empty; list some, or remove the key");
    if (!equal(entry->key, "matches"))
        return true;
    if (!pattern_check(entry->value, reader->error))
        return false;
    for (size_t i = 0; i < COUNT(unlike); i++)
        if (pattern_search(entry->value, WORDS(unlike[i])) == MATCH_NONE)
            return true;
    return fail(reader->error, "'matches' would excuse every failure; describe the one fault");
}

static bool take_setting_or_spelling(Reader *reader, const IniEntry *entry)
{
    const Grammar *grammar = reader->grammar;
    const char *settings = format(
        reader->arena, "comment comment-end exec-flags standalone-flags interpreted patience %s",
        grammar->settings);
    bool is_setting =
        !equal(entry->section, "spelling") && check_word(reader, "key", entry->key, settings);
    bool may_spell = grammar->check_spelling || strings_have(&reader->spelling_keys, entry->key);
    if (!is_setting && !equal(entry->section, "spelling") &&
        (equal(entry->section, "language") || !may_spell))
        return false;
    if (is_setting && grammar->check_setting &&
        !grammar->check_setting(reader->arena, entry, reader->error))
        return false;
    if (!is_setting && grammar->check_spelling &&
        !grammar->check_spelling(reader->arena, entry->key, reader->error))
        return false;
    double seconds;
    if (is_setting && equal(entry->key, "patience") &&
        !(parse_number(entry->value, &seconds) && seconds > 0))
        return fail(reader->error, "'patience' needs a number of seconds above 0");
    if (!is_setting) {
        strings_add_once(&reader->spelling_keys, entry->key);
        note_template(reader, "spelling", entry);
    }
    if (!equal(entry->section, "when") || expression_holds(entry->argument, reader->features))
        set_template(reader, is_setting ? "language" : "spelling", entry);
    return true;
}

static bool take_key(Reader *reader, const IniEntry *entry)
{
    const SectionKind *kind = section_kind(reader, entry->section);
    if (kind && !check_word(reader, "key", entry->key, kind->allowed_keys))
        return false;
    if (kind == &known_section)
        return check_known_key(reader, entry);
    if (kind) {
        note_template(reader, kind->name, entry);
        set_template(reader, format(reader->arena, "%s %s", kind->name, entry->argument), entry);
        return true;
    }
    if (!equal(entry->section, "type"))
        return take_setting_or_spelling(reader, entry);
    Strings types = split_words(reader->arena, entry->argument);
    strings_add_once(&reader->type_keys, entry->key);
    note_template(reader, "type", entry);
    for (size_t i = 0; i < types.count; i++)
        set_template(reader, types.items[i], entry);
    return true;
}

static bool take_section(Reader *reader, const SectionKind *kind, size_t heading)
{
    const char *name = reader->ini.entries[heading].argument;
    Strings needed = split_words(reader->arena, kind->needed_keys);
    for (size_t i = 0; i < needed.count; i++)
        if (!ini_value_under(&reader->ini, heading, needed.items[i]))
            return fail(reader->error, "this section needs the key '%s'; add it", needed.items[i]);
    if (kind == &known_section)
        return true;
    if (!*name || strpbrk(name, " \t()"))
        return fail(reader->error, "this section needs a name of one word, as in [%s array]",
                    kind->name);
    strings_add_once(&reader->language->sections, format(reader->arena, "%s %s", kind->name, name));
    return true;
}

static bool take_heading(Reader *reader, size_t heading)
{
    const IniEntry *entry = &reader->ini.entries[heading];
    if (section_kind(reader, entry->section))
        return take_section(reader, section_kind(reader, entry->section), heading);
    if (equal(entry->section, "when"))
        return expression_check(entry->argument, NULL, reader->error);
    Strings types =
        split_words(reader->arena, equal(entry->section, "type") ? entry->argument : "");
    for (size_t i = 0; i < types.count; i++)
        if (!check_word(reader, "type", types.items[i], reader->grammar->types))
            return false;
    const char *names = "language spelling type when known";
    for (const SectionKind *kind = reader->grammar->sections; kind && kind->name; kind++)
        names = format(reader->arena, "%s %s", names, kind->name);
    return check_word(reader, "section", entry->section, names);
}

// Its keys have been checked.
static void take_known(Reader *reader, size_t heading)
{
    const Ini *ini = &reader->ini;
    LanguageFolder *language = reader->language;
    if (expression_holds(ini_value_under(ini, heading, "when"), reader->features))
        *APPEND(reader->arena, language->known, language->known_count) = (KnownFault){
            pattern_compile(reader->arena, ini_value_under(ini, heading, "matches"),
                            PATTERN_EXACT_CASE, reader->error),
            split_words(reader->arena, ini_value_under(ini, heading, "answers")),
            ini_value_under(ini, heading, "reason"),
            excuse_named(text_or(ini_value_under(ini, heading, "kind"), "runtime-bug"))};
}

static bool read_file(Reader *reader, const char *path)
{
    if (!ini_read(reader->arena, path, &reader->ini, reader->error))
        return false;
    for (size_t i = 0; i < reader->ini.count; i++) {
        const IniEntry *entry = &reader->ini.entries[i];
        if (entry->key ? !take_key(reader, entry) : !take_heading(reader, i))
            return fail_at(reader->error, path_shown(reader->arena, path), entry->line,
                           entry->column, "%s", reader->error->text);
    }
    for (size_t i = 0; i < reader->ini.count; i++)
        if (!reader->ini.entries[i].key && equal(reader->ini.entries[i].section, "known"))
            take_known(reader, i);
    return true;
}

const char *language_folder_find(Arena *arena, const Lane *lane, const Grammar *grammar,
                                 Error *error)
{
    const char *name = lane_get(arena, lane, grammar->key);
    if (*name && settings_words(arena, &lane->settings, KEY_EXTENSIONS).count)
        return path_join(
            arena, path_folder(arena, settings_find(&lane->settings, grammar->key)->file), name);
    error_set(error,
              "%s: `%s` cannot write programs for %s; give it a language with the key '%s', as "
              "docs/sweep-languages.md describes",
              path_shown(arena, lane->runtime->path), grammar->sweep, lane->label, grammar->sweep);
    return NULL;
}

static const char *read_frame(Reader *reader, const char *path)
{
    const char *frame = file_read_text(reader->arena, path, FRAME_LIMIT, reader->error);
    char *cursor = copy(reader->arena, text_or(frame, ""));
    int number = 1;
    for (const char *line; (line = next_line(&cursor)); number++)
        *APPEND(reader->arena, reader->written, reader->written_count) =
            (Written){path, "file", path_name(path), line, number};
    return frame;
}

static bool read_frames(Reader *reader)
{
    Arena *arena = reader->arena;
    LanguageFolder *language = reader->language;
    const char *path = path_join(arena, language->folder, "native.in");
    if (path_exists(path) && !(language->native_frame = read_frame(reader, path)))
        return false;
    language->frame = read_frame(reader, path_join(arena, language->folder, "program.in"));
    language->standalones = (Strings){.arena = arena};
    path = path_join(arena, language->folder, "standalone.in");
    while (language->frame && path_exists(path)) {
        const char *frame = read_frame(reader, path);
        if (!frame)
            return false;
        strings_add(&language->standalones, frame);
        path = format(arena, "%s/standalone-%zu.in", language->folder,
                      language->standalones.count + 1);
    }
    return language->frame;
}

bool language_check_name(Arena *arena, const char *name, const Strings *known, Error *error)
{
    if (strings_have(known, name))
        return true;
    const char *meant = nearest(name, known);
    if (meant)
        return fail(error, "unknown name ${%s}; did you mean ${%s}?", name, meant);
    return fail(error, "unknown name ${%s}; write $$ for a dollar sign, or choose from: %.900s",
                name, strings_join(arena, known, ", "));
}

static bool check_names(const Reader *reader)
{
    Arena *arena = reader->arena;
    for (EACH(const Written, each, reader->written, reader->written_count)) {
        Strings names = template_names(arena, each->text);
        bool is_standalone = equal(each->section, "file") && starts_with(each->key, "standalone");
        for (EACH(const char *, name, names.items, names.count)) {
            NameUse use = {*name, each->section, each->key, &reader->spelling_keys,
                           &reader->type_keys};
            if (!(is_standalone && starts_with(*name, "if ")) &&
                !reader->grammar->check_name(arena, use, reader->error))
                return fail_at(reader->error, path_shown(arena, each->path), each->line, 1, "%s",
                               reader->error->text);
        }
        if (!reader->grammar->needs || !equal(each->section, "spelling") || !*each->text)
            continue;
        Strings needed = split_words(arena, reader->grammar->needs(each->key));
        for (EACH(const char *, name, needed.items, needed.count))
            if (!strings_have(&names, *name))
                return fail_at(reader->error, path_shown(arena, each->path), each->line, 1,
                               "'%s' never uses %s; add it, as docs/sweep-languages.md describes",
                               each->key, **name == '$' ? *name : format(arena, "${%s}", *name));
    }
    return true;
}

bool language_folder_load(Arena *arena, const Lane *lane, const Grammar *grammar,
                          const char *folder, const char *base, LanguageFolder *language,
                          Error *error)
{
    const char *extension = settings_words(arena, &lane->settings, KEY_EXTENSIONS).items[0];
    const char *known = path_join(arena, folder, "known.ini");
    *language = (LanguageFolder){folder, path_join(arena, folder, "language.ini"),
                                 format(arena, "%s%s", *extension == '.' ? "" : ".", extension),
                                 .templates = json_object(), .sections.arena = arena};
    Reader reader = {arena,
                     grammar,
                     &lane->features,
                     language,
                     .spelling_keys.arena = arena,
                     .type_keys.arena = arena,
                     .error = error};
    if (base && !read_file(&reader, base))
        return false;
    if (!read_file(&reader, language->path))
        return false;
    if (path_exists(known) && !read_file(&reader, known))
        return false;
    language->comment = language_setting(language, "comment");
    language->comment_end = language_setting(language, "comment-end");
    if (!*language->comment)
        return fail_at(error, path_shown(arena, language->path), 1, 1,
                       "[language] needs the key 'comment'; add it");
    // Such a mark could not be kept out of the commands that a comment holds.
    if (*language->comment_end && !(language->comment[1] && language->comment_end[1]))
        return fail_at(error, path_shown(arena, language->path), 1, 1,
                       "with 'comment-end', each mark needs two characters or more; give another "
                       "form of comment, such as (* and *)");
    if (!parse_number(language_setting(language, "patience"), &language->patience))
        language->patience = grammar->patience;
    if (language->patience < LEAST_PATIENCE_A_SCALE * (lane->timeout_scale - 1))
        language->patience = LEAST_PATIENCE_A_SCALE * (lane->timeout_scale - 1);
    return read_frames(&reader) && check_names(&reader);
}

void language_folder_free(LanguageFolder *language)
{
    json_decref(language->templates);
    language->templates = NULL;
}

const char *language_text(const LanguageFolder *language, const char *section, const char *key)
{
    char name[160];
    snprintf(name, sizeof name, "%s %s", section, key);
    return json_get_text(language->templates, name, NULL);
}

const char *language_setting(const LanguageFolder *language, const char *key)
{
    return text_or(language_text(language, "language", key), "");
}

bool language_flag(const LanguageFolder *language, const char *section, const char *key)
{
    const char *value = language_text(language, section, key);
    bool flag;
    return value && parse_flag(value, &flag) && flag;
}
