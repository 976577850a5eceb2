#include "suite/regime.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/suggest.h"
#include "suite/expression.h"
#include "suite/feature_slip.h"

#include <stdlib.h>
#include <string.h>

// A regime's setting is named "regime NAME KEY". Its heading gives the one whose KEY is empty.
#define PREFIX "regime "

enum { DEFAULT_SHARE = 20, SHARE_LIMIT = 1000000 };

bool regime_check_entry(Arena *arena, const IniEntry *entry, Error *error)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const char *name = entry->argument;
    double share;
    Strings words = {.arena = arena};
    if (equal(name, NO_REGIME))
        return fail(error, "--regime takes '" NO_REGIME "' for no regime; choose another name");
    if (!entry->key && (!*name || name[strspn(name, letters)]))
        return fail(error, "a regime needs a name of one word, as in [regime no-inlining]");
    if (!entry->key || starts_with(entry->key, DEFINE_PREFIX))
        return true;
    if (equal(entry->key, "when"))
        return expression_check(entry->value, NULL, error);
    if (equal(entry->key, "environment") && shell_split(entry->value, &words))
        for (EACH(const char *, word, words.items, words.count))
            if (!strchr(*word, '='))
                return fail(error, "'environment' needs NAME=VALUE words, and '%s' is none", *word);
    if (equal(entry->key, "share") && !(parse_number(entry->value, &share) && share >= 1 &&
                                        share <= SHARE_LIMIT && share == (int)share))
        return fail(error, "'share' needs a whole number, such as 10 for one program in ten");
    return check_choice(arena, "key", entry->key,
                        split_words(arena, "when kinds share options environment emulator cflags"),
                        error);
}

typedef struct {
    const Ini *ini;
    size_t heading;
} Section;

static void add_section(Arena *arena, Section section, Settings *settings)
{
    const Ini *ini = section.ini;
    const char *name = ini->entries[section.heading].argument;
    for (size_t i = section.heading; i < ini->count; i++) {
        const IniEntry *entry = &ini->entries[i];
        if (!entry->key && i > section.heading)
            return;
        if (!equal(entry->key, "when"))
            *APPEND(arena, settings->items, settings->count) =
                (Setting){format(arena, PREFIX "%s %s", name, text_or(entry->key, "")),
                          text_or(entry->value, ""), ini->path, .line = entry->line};
    }
}

static Section *sections_of(Arena *arena, const Lane *lane, size_t *count)
{
    const Definition *const definitions[] = {lane->target, lane->runtime};
    Strings names = {.arena = arena};
    Section *sections = NULL;
    for (size_t which = 0; which < COUNT(definitions); which++)
        for (EACH(const Ini, ini, definitions[which]->files, definitions[which]->file_count))
            for (size_t i = 0; i < ini->count; i++) {
                if (ini->entries[i].key || !equal(ini->entries[i].section, "regime"))
                    continue;
                strings_add_once(&names, ini->entries[i].argument);
                size_t place = name_index(ini->entries[i].argument, names.items, names.count);
                *(place < *count ? &sections[place] : APPEND(arena, sections, *count)) =
                    (Section){ini, i};
            }
    return sections;
}

static bool applies(const Lane *lane, Section section)
{
    const char *when = ini_value_under(section.ini, section.heading, "when");
    if (ini_value_under(section.ini, section.heading, "emulator") && !lane->route->is_emulated)
        return false;
    return !when || expression_holds(when, &lane->features);
}

void regimes_define(Arena *arena, Lane *lane)
{
    size_t count = 0;
    const Section *sections = sections_of(arena, lane, &count);
    for (EACH(const Section, section, sections, count))
        if (applies(lane, *section))
            add_section(arena, *section, &lane->settings);
}

static bool has_effect(Arena *arena, const Lane *lane, const IniEntry *entry)
{
    if (starts_with(entry->key, DEFINE_PREFIX)) {
        for (EACH(const Setting, setting, lane->settings.items, lane->settings.count))
            if (equal(setting->key, entry->key))
                return true;
        return false;
    }
    if (equal(entry->key, "cflags") && !*lane_get(arena, lane, KEY_COMPILE))
        return false;
    Strings changes = split_words(arena, "options environment emulator cflags");
    return *entry->value && strings_have(&changes, entry->key);
}

static bool check_section(Arena *arena, const Lane *lane, Section section, Error *error)
{
    const Ini *ini = section.ini;
    const char *path = path_shown(arena, ini->path);
    const IniEntry *heading = &ini->entries[section.heading];
    bool changes = false;
    for (const IniEntry *entry = heading + 1; entry < ini->entries + ini->count && entry->key;
         entry++) {
        if (equal(entry->key, "when") && !features_check(arena, lane, entry->value, error))
            return fail_at(error, path, entry->line, entry->column, "%s", error->text);
        changes |= has_effect(arena, lane, entry);
    }
    if (changes || !applies(lane, section))
        return true;
    return fail_at(error, path, heading->line, heading->column,
                   "this regime changes nothing for %s; give it 'options' or 'environment', or a "
                   "'when' that leaves that runtime out",
                   lane->label);
}

bool regimes_check(Arena *arena, const Lane *lane, Strings *names, Error *error)
{
    size_t count = 0;
    const Section *sections = sections_of(arena, lane, &count);
    for (EACH(const Section, section, sections, count)) {
        strings_add_once(names, section->ini->entries[section->heading].argument);
        if (!check_section(arena, lane, *section, error))
            return false;
    }
    return true;
}

Regimes regimes_of(Arena *arena, const Settings *settings)
{
    Regimes regimes = {0};
    for (EACH(const Setting, setting, settings->items, settings->count)) {
        if (!starts_with(setting->key, PREFIX))
            continue;
        const char *name = setting->key + strlen(PREFIX), *key = strchr(name, ' ') + 1;
        if (!*key)
            *APPEND(arena, regimes.items, regimes.count) =
                (Regime){copy_bytes(arena, name, (size_t)(key - 1 - name)), .share = DEFAULT_SHARE};
        if (!regimes.count)
            continue;
        Regime *regime = &regimes.items[regimes.count - 1];
        if (equal(key, "share"))
            regime->share = (size_t)strtod(setting->value, NULL);
        if (equal(key, "kinds")) {
            regime->kinds = split(arena, setting->value, ", \t");
            regime->kinds_setting = setting;
        }
    }
    return regimes;
}

bool regime_enter(Arena *arena, Settings *settings, const char *name)
{
    if (equal(settings_get(arena, settings, KEY_REGIME), name))
        return true;
    const char *start = format(arena, PREFIX "%s ", name);
    Settings changed = settings_copy(arena, settings);
    bool exists = false;
    for (EACH(const Setting, each, settings->items, settings->count)) {
        if (!starts_with(each->key, start))
            continue;
        Setting setting = *each;
        setting.key += strlen(start);
        exists = true;
        if (!*setting.key || equal(setting.key, "kinds") || equal(setting.key, "share"))
            continue;
        setting.adds = !starts_with(setting.key, DEFINE_PREFIX);
        if (equal(setting.key, key_info(KEY_CFLAGS)->name))
            setting.key = key_info(KEY_LAST_CFLAGS)->name;
        *APPEND(arena, changed.items, changed.count) = setting;
    }
    settings_set(arena, &changed, KEY_REGIME, name);
    if (exists)
        *settings = changed;
    return exists;
}
