#include "suite/regime.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/signals.h"
#include "base/suggest.h"
#include "suite/expression.h"
#include "suite/feature_slip.h"

#include <stdlib.h>
#include <string.h>

// A regime's setting is named "regime NAME KEY". Its heading gives the one whose KEY is empty, and
// whose value is "regime" or "event".
#define PREFIX "regime "

#define SHARED_KEYS "when kinds options environment emulator cflags"
// While an event is on, each of these is the setting "event-KEY".
#define EVENT_KEYS "signal collects library functions times most optional programs"

enum { DEFAULT_SHARE = 20, DEFAULT_PROGRAMS = 200, COUNT_LIMIT = 1000000, MOST_TIMES = 12 };

static bool is_count(const char *value, double limit)
{
    double number;
    return parse_number(value, &number) && number >= 1 && number <= limit && number == (int)number;
}

static bool check_event_entry(Arena *arena, const IniEntry *entry, Error *error)
{
    const char *key = entry->key;
    if (equal(key, "signal") && !signal_number(entry->value))
        return fail(error, "'signal' needs a signal's name, such as SIGPROF");
    if ((equal(key, "collects") || equal(key, "optional")) && !parse_flag(entry->value, &(bool){0}))
        return fail(error, "'%s' needs yes or no", key);
    if (equal(key, "times") && !is_count(entry->value, MOST_TIMES))
        return fail(error, "'times' needs a whole number from 1 to %d", MOST_TIMES);
    if ((equal(key, "most") || equal(key, "programs")) && !is_count(entry->value, COUNT_LIMIT))
        return fail(error, "'%s' needs a whole number from 1 to %d", key, COUNT_LIMIT);
    return check_choice(arena, "key", key, split_words(arena, SHARED_KEYS " " EVENT_KEYS), error);
}

static bool is_event(const IniEntry *entry)
{
    return equal(entry->section, "event");
}

bool regime_check_entry(Arena *arena, const IniEntry *entry, Error *error)
{
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    const char *name = entry->argument;
    Strings words = {.arena = arena};
    if (equal(name, NO_REGIME))
        return fail(error, "--regime takes '" NO_REGIME "' for no regime; choose another name");
    if (!entry->key && (!*name || name[strspn(name, letters)]))
        return fail(error, "it needs a name of one word, as in [%s %s]", entry->section,
                    is_event(entry) ? "collection" : "no-inlining");
    if (!entry->key || starts_with(entry->key, DEFINE_PREFIX))
        return true;
    if (equal(entry->key, "when"))
        return expression_check(entry->value, NULL, error);
    if (equal(entry->key, "environment") && shell_split(entry->value, &words))
        for (EACH(const char *, word, words.items, words.count))
            if (!strchr(*word, '='))
                return fail(error, "'environment' needs NAME=VALUE words, and '%s' is none", *word);
    if (is_event(entry))
        return check_event_entry(arena, entry, error);
    if (equal(entry->key, "share") && !is_count(entry->value, COUNT_LIMIT))
        return fail(error, "'share' needs a whole number, such as 10 for one program in ten");
    return check_choice(arena, "key", entry->key, split_words(arena, SHARED_KEYS " share"), error);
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
            *APPEND(arena, settings->items, settings->count) = (Setting){
                format(arena, PREFIX "%s %s", name, text_or(entry->key, "")),
                entry->key ? entry->value : entry->section, ini->path, .line = entry->line};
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
                if (ini->entries[i].key ||
                    !(equal(ini->entries[i].section, "regime") || is_event(&ini->entries[i])))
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
    bool collects = false;
    parse_flag(text_or(ini_value_under(ini, section.heading, "collects"), "no"), &collects);
    if (is_event(heading) && collects == !!ini_value_under(ini, section.heading, "signal"))
        return fail_at(
            error, path, heading->line, heading->column,
            "an event needs either a 'signal', or 'collects = yes'; give it one of them");
    if (changes || is_event(heading) || !applies(lane, section))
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
        const IniEntry *heading = &section->ini->entries[section->heading];
        if (!is_event(heading))
            strings_add_once(names, heading->argument);
        if (!check_section(arena, lane, *section, error))
            return false;
    }
    return true;
}

static Regimes read_all(Arena *arena, const Settings *settings)
{
    Regimes regimes = {0};
    for (EACH(const Setting, setting, settings->items, settings->count)) {
        if (!starts_with(setting->key, PREFIX))
            continue;
        const char *name = setting->key + strlen(PREFIX), *key = strchr(name, ' ') + 1;
        if (!*key)
            *APPEND(arena, regimes.items, regimes.count) =
                (Regime){copy_bytes(arena, name, (size_t)(key - 1 - name)), .share = DEFAULT_SHARE,
                         .is_event = equal(setting->value, "event"), .programs = DEFAULT_PROGRAMS};
        if (!regimes.count)
            continue;
        Regime *regime = &regimes.items[regimes.count - 1];
        if (equal(key, "share"))
            regime->share = (size_t)strtod(setting->value, NULL);
        if (equal(key, "programs"))
            regime->programs = (size_t)strtod(setting->value, NULL);
        if (equal(key, "optional"))
            parse_flag(setting->value, &regime->is_optional);
        if (equal(key, "kinds")) {
            regime->kinds = split(arena, setting->value, ", \t");
            regime->kinds_setting = setting;
        }
    }
    return regimes;
}

static Regimes select_some(Arena *arena, const Settings *settings, bool are_events,
                           const char *name)
{
    Regimes all = read_all(arena, settings), some = {0};
    for (EACH(const Regime, each, all.items, all.count))
        if (each->is_event == are_events && (!name || equal(each->name, name)))
            *APPEND(arena, some.items, some.count) = *each;
    return some;
}

Regimes regimes_of(Arena *arena, const Settings *settings)
{
    return select_some(arena, settings, false, NULL);
}

Regimes events_of(Arena *arena, const Settings *settings, const char *name)
{
    return select_some(arena, settings, true, name);
}

bool regime_is_event(const Settings *settings, const char *name)
{
    Arena scratch = {0};
    bool is_one = name && events_of(&scratch, settings, name).count;
    arena_free(&scratch);
    return is_one;
}

bool event_choice_read(Arena *arena, const char *text, EventChoice *choice)
{
    *choice = (EventChoice){0};
    if (!text)
        return true;
    const char *colon = strchr(text, ':');
    choice->name = copy_bytes(arena, text, strcspn(text, ":"));
    choice->has_key = colon != NULL;
    if (!colon)
        return *text;
    choice->key = strtoull(colon + 1, NULL, 16);
    return colon[1] && !colon[1 + strspn(colon + 1, "0123456789abcdef")];
}

bool regime_enter(Arena *arena, Settings *settings, const char *name)
{
    if (equal(settings_get(arena, settings, KEY_REGIME), name))
        return true;
    const char *start = format(arena, PREFIX "%s ", name);
    Settings changed = settings_copy(arena, settings);
    Strings event_keys = split_words(arena, EVENT_KEYS);
    bool exists = false;
    for (EACH(const Setting, each, settings->items, settings->count)) {
        if (!starts_with(each->key, start))
            continue;
        Setting setting = *each;
        setting.key += strlen(start);
        exists = true;
        if (!*setting.key && equal(setting.value, "event"))
            settings_set(arena, &changed, KEY_EVENT, name);
        if (!*setting.key || equal(setting.key, "kinds") || equal(setting.key, "share"))
            continue;
        setting.adds =
            !starts_with(setting.key, DEFINE_PREFIX) && !strings_have(&event_keys, setting.key);
        if (strings_have(&event_keys, setting.key))
            setting.key = format(arena, "event-%s", setting.key);
        if (equal(setting.key, key_info(KEY_CFLAGS)->name))
            setting.key = key_info(KEY_LAST_CFLAGS)->name;
        *APPEND(arena, changed.items, changed.count) = setting;
    }
    settings_set(arena, &changed, KEY_REGIME, name);
    if (exists)
        *settings = changed;
    return exists;
}
