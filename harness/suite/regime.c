#include "suite/regime.h"

#include "base/suggest.h"
#include "suite/expression.h"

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
    if (!entry->key && (!*name || name[strspn(name, letters)] || equal(name, NO_REGIME)))
        return fail(error, "a regime needs a name of one word, as in [regime no-inlining]");
    if (!entry->key || starts_with(entry->key, DEFINE_PREFIX))
        return true;
    if (equal(entry->key, "when"))
        return expression_check(entry->value, NULL, error);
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

void regimes_define(Arena *arena, Lane *lane)
{
    const Definition *const definitions[] = {lane->target, lane->runtime};
    Strings names = {.arena = arena};
    Section *sections = NULL;
    size_t count = 0;
    for (size_t which = 0; which < COUNT(definitions); which++)
        for (EACH(const Ini, ini, definitions[which]->files, definitions[which]->file_count))
            for (size_t i = 0; i < ini->count; i++) {
                if (ini->entries[i].key || !equal(ini->entries[i].section, "regime"))
                    continue;
                strings_add_once(&names, ini->entries[i].argument);
                size_t place = name_index(ini->entries[i].argument, names.items, names.count);
                *(place < count ? &sections[place] : APPEND(arena, sections, count)) =
                    (Section){ini, i};
            }
    for (EACH(const Section, section, sections, count)) {
        const char *when = ini_value_under(section->ini, section->heading, "when");
        if (!when || expression_holds(when, &lane->features))
            add_section(arena, *section, &lane->settings);
    }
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
